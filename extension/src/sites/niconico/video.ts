import { Session } from "../../content/session";
import { playhead } from "./player";
import { type Thread, viewerComments } from "./threads";
import type { Watch } from "./watch";

/** One video: its session, its unfiltered comments, and which of them the site's player was not given. */
export class Video {
  readonly session: Session;
  /** Replaced, never changed, when the player loads comments again. */
  threads: Thread[] = [];
  private readonly withheld = new Set<string>();
  /** The comments of responses that are on their way to the player. */
  private readonly held: string[][] = [];

  constructor(public watch: Watch) {
    this.session = new Session(watch.page, Infinity);
    this.session.playhead = playhead;
  }

  describe(watch: Watch): void {
    this.watch = watch;
    this.session.page = watch.page;
    this.session.ngList = watch.ng?.viewer?.items.length ? JSON.stringify(watch.ng.viewer) : undefined;
  }

  /** Takes a response's threads in place of their earlier versions, and gives the ids to drop. */
  judge(threads: Thread[]): Promise<Set<string>> {
    const isReplaced = (old: Thread) => threads.some(({ id, fork }) => id === old.id && fork === old.fork);
    const comments = viewerComments(threads);
    const ids = new Set(comments.map(({ id }) => id));
    for (const { id } of viewerComments(this.threads.filter(isReplaced))) {
      if (ids.has(id)) continue;
      this.session.forget(id);
      this.withheld.delete(id);
    }
    this.threads = [...this.threads.filter((old) => !isReplaced(old)), ...threads];
    this.held.push([...ids]);
    return this.session.judge(comments);
  }

  /** Notes what was really dropped from the oldest held response: nothing, if its verdicts came too late. */
  delivered(dropped: string[]): void {
    for (const id of this.held.shift() ?? []) this.withheld.delete(id);
    for (const id of dropped) this.withheld.add(id);
  }

  /** Whether the site's player now draws something that is hidden, or lacks something that is not. */
  get isPlayerWrong(): boolean {
    const { hidden } = this.session;
    return hidden.size !== this.withheld.size || [...this.withheld].some((id) => !hidden.has(id));
  }

  get isLoading(): boolean {
    return this.held.length > 0;
  }

  hasThread(id: unknown): boolean {
    return this.watch.threadIds.includes(String(id)) || this.threads.some((thread) => thread.id === id);
  }
}
