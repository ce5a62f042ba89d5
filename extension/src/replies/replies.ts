import { str as checksum } from "crc-32";
import { Frame, onNavigate } from "../content/frame";
import type { Comment, Page, SiteId } from "../shared/protocol";
import { Hider, type Markup, type Row } from "./hider";
import { Thread } from "./thread";
import { watchTyping } from "./typing";

/** Going back, a site draws a page from its own cache and sends nothing. */
const REMEMBERED_PAGES = 30;
const TITLE_CHARACTERS = 1000;

export type Details = Omit<Page, "site" | "id">;

/** All that an adapter says about a site. */
export interface ReplySite extends Omit<Markup, "locate"> {
  site: SiteId;
  /** The post or video that is open, if any. */
  pageId(): string | undefined;
  /** The id of the comment that an element now shows. */
  identify(element: HTMLElement, thread: Thread | undefined): string | undefined;
  /** Reads a comment that no response has carried from its element. */
  read?(element: HTMLElement): Omit<Comment, "id"> | undefined;
  /** What the document says of the open page. It is asked before each request. */
  describe?(pageId: string): Details | undefined;
  /** The viewer's own id as an author. It is only compared, and goes no further. */
  viewer?(): string | undefined;
  /** Whether a page should have comments while no response has said. By default, it should. */
  expects?(): boolean;
  /** The comments are dropped from responses, so the filter works even if no element is found. */
  dropsComments?: boolean;
  limit?: number;
}

/** Joins an adapter to the shared parts: it keeps a thread for each page, and the screen true to it. */
export class Replies {
  readonly frame: Frame;
  private readonly threads = new Map<string, Thread>();
  private readonly hider: Hider;
  readonly wasTyped = watchTyping();

  constructor(private readonly adapter: ReplySite) {
    this.frame = new Frame(adapter.site);
    this.hider = new Hider(this.frame, { ...adapter, locate: this.locate.bind(this) });
    this.frame.foundComments = () =>
      Boolean(adapter.dropsComments ? this.current?.comments.size : this.current?.isOnScreen);
    onNavigate(() => this.update());
    document.addEventListener("DOMContentLoaded", () => this.update());
  }

  get current(): Thread | undefined {
    const id = this.adapter.pageId();
    return id === undefined ? undefined : this.thread(id);
  }

  thread(id: string): Thread {
    let thread = this.threads.get(id);
    if (!thread) {
      thread = new Thread({ site: this.adapter.site, id }, this.adapter.limit);
      thread.watch(this.hider.repaint);
    }
    this.threads.delete(id);
    this.threads.set(id, thread);
    const [oldest = id] = this.threads.keys();
    if (this.threads.size > REMEMBERED_PAGES) this.threads.delete(oldest);
    return thread;
  }

  describe(thread: Thread, details: Details | undefined): void {
    if (details)
      thread.page = { ...thread.page, ...details, title: details.title?.slice(0, TITLE_CHARACTERS) };
  }

  /** Judges the comments of a response, and gives the ids to hide. */
  add(thread: Thread, comments: Comment[], seemsToHaveSome = false): Promise<Set<string>> {
    thread.hasComments ||= seemsToHaveSome || comments.length > 0;
    const hidden = this.judge(thread, comments);
    this.update(true);
    return hidden;
  }

  /** Follows a change of page. With `onlyUnknown`, elements that have their comment are left alone. */
  update(onlyUnknown = false): void {
    const thread = this.current;
    const isSamePage = thread === this.frame.session;
    this.frame.show(thread);
    this.frame.expectComments(Boolean(thread && (thread.hasComments ?? this.adapter.expects?.() ?? true)));
    this.hider.scan(onlyUnknown && isSamePage);
  }

  private judge(thread: Thread, comments: Comment[]): Promise<Set<string>> {
    this.describe(thread, this.adapter.describe?.(thread.page.id));
    const viewer = this.adapter.viewer?.();
    for (const comment of comments) {
      if ((viewer && comment.author === viewer) || this.wasTyped(comment.text)) comment.mine = true;
    }
    return thread.judge(comments);
  }

  private locate(element: HTMLElement, previous: Row | undefined): Row | undefined {
    const thread = this.current;
    const key = this.adapter.identify(element, thread);
    if (key === undefined) return undefined;
    if (thread?.comments.has(key)) return { thread, key, id: key };
    const comment = thread && this.adapter.read?.(element);
    // The address changes before the old page goes, and stays changed under a dialog: its hides must hold.
    if (!thread || !comment?.text.trim()) return previous?.key === key ? previous : undefined;
    // A recycled element can get its new key before its new text, so the text is part of the id.
    const id = `${key}:${checksum(comment.text) >>> 0}`;
    if (!thread.comments.has(id)) void this.judge(thread, [{ ...comment, id }]);
    return { thread, key, id };
  }
}
