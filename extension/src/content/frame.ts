import { call, onChanged } from "../shared/background";
import type { SiteId } from "../shared/protocol";
import { coalesced } from "../shared/time";
import { Watchable } from "../shared/watchable";
import { serveInspectors } from "./inspection";
import type { Session } from "./session";

/** Shorter than the 30 s after which browsers stop an idle background. */
const HEARTBEAT_MS = 20_000;
/** How long a page may take to show the comments that it should have. */
const PATIENCE_MS = 5000;
const NAVIGATION_POLL_MS = 250;

/**
 * An adapter's link to the rest of the extension, one per document. It keeps the current session fresh and
 * reports it to the badge and the popup. Watchers hear when the session, its verdicts or `enabled` change.
 */
export class Frame extends Watchable {
  session: Session | undefined;
  /** False while the viewer has this site switched off: nothing is hidden, and controls should go. */
  enabled = true;
  /** An adapter replaces this if judging comments is not proof that it can hide them. */
  foundComments = (): boolean => Boolean(this.session?.comments.size);
  private expectedSince: number | undefined;
  private unwatch: (() => void) | undefined;
  private reported = 0;

  constructor(readonly site: SiteId) {
    super();
    serveInspectors(this);
    onChanged(this.sync);
    document.addEventListener("visibilitychange", this.sync);
    window.addEventListener("pagehide", () => void this.report(0));
    setInterval(() => this.session && !document.hidden && this.sync(), HEARTBEAT_MS);
    void this.sync(); // The socket is then open before the first comments arrive.
  }

  /** Makes `session` the one on screen; undefined for a page that has no comments. */
  show(session: Session | undefined): void {
    if (session === this.session) return;
    this.unwatch?.();
    this.session = session;
    this.expectedSince = undefined;
    this.unwatch = session?.watch(() => {
      this.changed();
      if (session.hidden.size !== this.reported) void this.sync();
    });
    this.changed();
    void this.sync();
  }

  /** Says whether this page should have comments. If none are judged soon, the popup says so. Call after `show`. */
  expectComments(expected = true): void {
    this.expectedSince = expected ? (this.expectedSince ?? Date.now()) : undefined;
  }

  get foundNoComments(): boolean {
    const waited = Date.now() - (this.expectedSince ?? Infinity);
    return this.enabled && waited > PATIENCE_MS && !this.foundComments();
  }

  private readonly sync = coalesced(async () => {
    const reply = await this.report(this.session?.hidden.size ?? 0);
    if (!reply) return;
    if (reply.enabled !== this.enabled) {
      this.enabled = reply.enabled;
      this.changed();
    }
    // A tab in the background catches up when it is next seen.
    if (reply.epoch && !document.hidden) await this.session?.catchUp(reply.epoch);
  });

  private async report(hidden: number) {
    this.reported = hidden;
    return call("sync", { site: this.site, hidden }).catch(() => undefined);
  }
}

/** Calls `listener` now, and after each in-app navigation. */
export function onNavigate(listener: () => void): void {
  let address = location.href;
  const check = (): void => {
    if (address === location.href) return;
    address = location.href;
    listener();
  };
  // Not every supported Firefox has the Navigation API, and our world cannot see `pushState`.
  const { navigation } = window as { navigation?: EventTarget };
  if (navigation) navigation.addEventListener("currententrychange", check);
  else setInterval(check, NAVIGATION_POLL_MS);
  listener();
}
