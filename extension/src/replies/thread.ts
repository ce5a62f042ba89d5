import { Session } from "../content/session";
import type { Comment } from "../shared/protocol";

/** What the sites' players keep on screen is far less, so nothing older can matter. */
export const LIVE_LIMIT = 2000;

export type State = "pending" | "hidden" | "shown";

/** A session that also knows which comments await a verdict, and which the viewer has uncovered. */
export class Thread extends Session {
  /** Whether the site has sent comments, whether or not they could be read. Undefined until it says. */
  hasComments: boolean | undefined;
  /** Whether any comment was matched to an element. If none is, the markup has changed. */
  isOnScreen = false;
  private readonly pending = new Set<string>();
  private readonly revealed = new Set<string>();

  /** Makes a comment pending ahead of `judge`. */
  expect(id: string): void {
    this.pending.add(id);
  }

  knows(id: string): boolean {
    return this.comments.has(id) || this.pending.has(id);
  }

  override async judge(comments: Comment[]): Promise<Set<string>> {
    // A comment that comes again stays as it is on screen until its new verdict.
    for (const { id } of comments) if (!this.comments.has(id)) this.expect(id);
    const hidden = await super.judge(comments);
    for (const { id } of comments) this.pending.delete(id);
    this.changed();
    return hidden;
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
