import { Session } from "../content/session";
import type { Comment } from "../shared/protocol";
import { DEADLINE_MS, within } from "../shared/time";

/** What the sites' players keep on screen is far less, so nothing older can matter. */
export const LIVE_LIMIT = 2000;

export type State = "pending" | "hidden" | "shown";

/** A session that also knows which comments await a verdict, and which the viewer has uncovered. */
export class Thread extends Session {
  /** Whether the site has sent comments, whether or not they could be read. Undefined until it says. */
  hasComments: boolean | undefined;
  /** Whether any comment was matched to an element. If none is, the markup has changed. */
  isOnScreen = false;
  readonly revealed = new Set<string>();
  private readonly pending = new Set<string>();
  private waiting: { batch: Comment[]; hidden: Promise<Set<string>> } | undefined;
  private lastRequest: Promise<unknown> = Promise.resolve();

  /**
   * Comments that come while a request is out share the next one, so a fast chat on a slow machine makes
   * larger requests and no queue. The ids that it gives are those of the whole shared request.
   */
  override judge(comments: Comment[]): Promise<Set<string>> {
    this.waiting ??= this.nextRequest();
    for (const comment of comments) {
      // A comment that comes again stays as it is on screen until its new verdict.
      if (!this.comments.has(comment.id)) this.pending.add(comment.id);
      this.comments.set(comment.id, comment);
      this.waiting.batch.push(comment);
    }
    return this.waiting.hidden;
  }

  private nextRequest() {
    const batch: Comment[] = [];
    const request = this.lastRequest.then(() => {
      this.waiting = undefined;
      return super.judge(batch);
    });
    this.lastRequest = request;
    const hidden = within(DEADLINE_MS, request, new Set<string>()).finally(() => {
      for (const { id } of batch) this.pending.delete(id);
      this.changed();
    });
    return { batch, hidden };
  }

  override forget(id: string): void {
    super.forget(id);
    this.revealed.delete(id);
  }

  reveal(id: string): void {
    this.revealed.add(id);
    this.changed();
  }

  stateOf(id: string): State {
    if (this.hidden.has(id)) return this.revealed.has(id) ? "shown" : "hidden";
    return this.pending.has(id) ? "pending" : "shown";
  }
}
