/** Bilibili. Hidden danmaku is dropped from each segment; what a later click hides vanishes from the screen. */

import { str as crc32 } from "crc-32";
import { answerMain, askContent, filterList } from "../page/danmaku";
import { hook } from "../page/hook";
import type { Message } from "../page/protobuf";
import { Replies } from "../replies/replies";
import type { Thread } from "../replies/thread";
import type { Comment } from "../shared/protocol";
import { inSlices } from "../shared/time";
import { mountCommentList } from "../ui/comment-list";
import { offerReload } from "../ui/reload";

const SEGMENT_PATH = /^\/x\/v2\/dm\/.*\/seg\.so$/;
/** Higher modes are positioned art and scripts, whose text is code. */
const LAST_PLAIN_MODE = 6;
const SUBTITLE_POOL = 1;

export function readDanmaku(element: Message): Comment | undefined {
  const id = element.string(12) ?? element.number(1);
  const text = element.string(7);
  const isPlain = (element.number(3) ?? 1) <= LAST_PLAIN_MODE && element.number(11) !== SUBTITLE_POOL;
  if (!id || !text || !isPlain) return undefined;
  return {
    id: String(id),
    text,
    author: element.string(6),
    at_ms: element.number(2) ?? 0,
    likes: element.number(15),
  };
}

export function main(): void {
  hook([
    {
      matches: ({ pathname }) => SEGMENT_PATH.test(pathname),
      rewrite: (body, url) => filterList(body, readDanmaku, askContent(url.searchParams.get("oid") ?? "")),
    },
  ]);
}

const playhead = (): number => (document.querySelector("video")?.currentTime ?? 0) * 1000;

/** The video and part that the address names. */
function addressed(): string | undefined {
  const query = new URLSearchParams(location.search);
  const video = /^\/(?:video|bangumi\/play)\/(\w+)/.exec(location.pathname)?.[1] ?? query.get("bvid");
  return video ? `${video} ${query.get("p") ?? 1}` : undefined;
}

/** Which player's danmaku is the page's. Thumbnail previews load theirs too, but never first. */
class Players {
  private readonly chosen = new Map<string, string>();
  private latest: string | undefined;

  /** Until a new page loads a segment, it has the last one loaded, which may have come ahead of its address. */
  get current(): string | undefined {
    const address = addressed();
    return address && (this.chosen.get(address) ?? this.latest ?? address);
  }

  loaded(oid: string): void {
    const address = addressed();
    this.latest = oid;
    if (address && !this.chosen.has(address)) this.chosen.set(address, oid);
  }
}

/** A video's comments by text, and those of them that we told the hook to drop. */
class Delivery {
  readonly dropped = new Set<string>();
  private readonly byText = new Map<string, Map<string, Comment>>();

  index(comment: Comment): void {
    this.byText.set(comment.text, (this.byText.get(comment.text) ?? new Map()).set(comment.id, comment));
  }

  /**
   * An element shows only its text, so it stands for the nearest comment in time with that text.
   * A dropped one is the last guess: it can be on screen only if its verdict came too late.
   */
  nearest(text: string): string | undefined {
    const now = playhead();
    let best: { id?: string; distance: number } = { distance: Infinity };
    for (const { id, at_ms = 0 } of this.byText.get(text)?.values() ?? []) {
      const distance = this.dropped.has(id) ? Number.MAX_VALUE : Math.abs(at_ms - now);
      if (distance < best.distance) best = { id, distance };
    }
    return best.id;
  }

  lacksShown({ comments, hidden }: Thread): boolean {
    return [...this.dropped].some((id) => comments.has(id) && !hidden.has(id));
  }
}

export function content(): void {
  const players = new Players();
  const deliveries = new WeakMap<Thread, Delivery>();
  const replies = new Replies({
    site: "bilibili",
    selector: ".bili-dm, .bili-danmaku-x-dm",
    flying: true,
    dropsComments: true,
    pageId: () => players.current,
    identify: ({ textContent: text }, thread): string | undefined =>
      thread && !replies.wasTyped(text) ? deliveries.get(thread)?.nearest(text) : undefined,
    viewer() {
      const account = /\bDedeUserID=(\d+)/.exec(document.cookie)?.[1];
      return account && (crc32(account) >>> 0).toString(16);
    },
    describe: (oid) => (oid === players.current ? { title: document.title } : undefined),
  });
  answerMain(async (comments, oid) => {
    players.loaded(oid);
    const thread = replies.thread(oid);
    thread.playhead = playhead;
    const delivery = deliveries.get(thread) ?? new Delivery();
    deliveries.set(thread, delivery);
    await inSlices(comments, (comment) => delivery.index(comment));
    const ids = await replies.add(thread, comments);
    for (const id of ids) delivery.dropped.add(id);
    return ids;
  });

  // What the player was never given can come back only with a reload.
  let withdrawOffer: (() => void) | undefined;
  replies.frame.watch(() => {
    const thread = replies.current;
    if (thread && deliveries.get(thread)?.lacksShown(thread)) {
      withdrawOffer ??= offerReload("t", playhead);
    } else {
      withdrawOffer?.();
      withdrawOffer = undefined;
    }
  });
  mountCommentList(replies.frame);
}
