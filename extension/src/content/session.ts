import { call } from "../shared/background";
import type { Comment, Feedback, Page, Verdict } from "../shared/protocol";
import { DEADLINE_MS, within } from "../shared/time";
import { Watchable } from "../shared/watchable";

/**
 * The comments of one video or post, and their verdicts. Watchers hear of every change to either.
 *
 * Each page has its own session, so late verdicts can never land on the page that followed it.
 */
export class Session extends Watchable {
  readonly comments = new Map<string, Comment>();
  /** The verdicts of the hidden comments, by id. */
  readonly hidden = new Map<string, Verdict>();
  /** The playback position in milliseconds, on a page that has one. */
  playhead: (() => number) | undefined;
  /** The site's own NG list as JSON, if the page has one to import. */
  ngList: string | undefined;
  /** The epochs that the current verdicts came from. Null stands for comments that got none. */
  private epochs = new Set<string | null>();
  private readonly inFlight = new Set<Promise<void>>();

  /** `page` may be replaced when more is known of it. Past `limit`, the oldest comments are forgotten. */
  constructor(
    public page: Page,
    private readonly limit = 30_000,
  ) {
    super();
  }

  /** The ids to hide. It never fails and is never late: verdicts past the deadline reach watchers only. */
  async judge(comments: Comment[]): Promise<Set<string>> {
    if (!comments.length) return new Set();
    for (const comment of comments) this.comments.set(comment.id, comment);
    const verdicts = await within(DEADLINE_MS, this.classify(comments), []);
    for (const id of this.comments.keys()) {
      if (this.comments.size <= this.limit) break;
      this.forget(id);
    }
    return new Set(verdicts.map(({ id }) => id));
  }

  forget(id: string): void {
    this.comments.delete(id);
    this.hidden.delete(id);
  }

  /** Judges everything again, unless all verdicts are from `epoch`. Each click, rule or setting starts a new one. */
  async catchUp(epoch: string): Promise<void> {
    await Promise.all(this.inFlight);
    if ([...this.epochs].every((own) => own === epoch)) return;
    this.epochs = new Set();
    await this.classify([...this.comments.values()]);
  }

  /** The verdicts that a click would give. Nothing is saved. */
  async preview(click: Feedback): Promise<Verdict[]> {
    const comments = [...this.comments.values()];
    return (await call("preview", { page: this.page, comments, click })).verdicts;
  }

  /** Saves a click and gives its id. Only a trusted event in the extension's own controls may lead here. */
  async teach(feedback: Feedback, key: string = crypto.randomUUID()): Promise<number> {
    return (await call("feedback", { ...feedback, page: this.page, key })).click;
  }

  async undo(click: number): Promise<void> {
    await call("undo", { click });
  }

  private async classify(comments: Comment[]): Promise<Verdict[]> {
    let verdicts: Verdict[] = [];
    const request = call("classify", { page: this.page, comments }).then(
      (reply) => {
        ({ verdicts } = reply);
        this.epochs.add(reply.epoch);
        for (const { id } of comments) this.hidden.delete(id);
        for (const verdict of verdicts)
          if (this.comments.has(verdict.id)) this.hidden.set(verdict.id, verdict);
      },
      () => void this.epochs.add(null),
    );
    this.inFlight.add(request);
    await request;
    this.inFlight.delete(request);
    this.changed();
    return verdicts;
  }
}
