import { createRef } from "preact";
import { island } from "../../ui/shadow";
import { Danmaku } from "./danmaku";
import { findCanvas, findVideo, showsComments } from "./player";
import type { Thread } from "./threads";
import { timetable } from "./timetable";
import type { Video } from "./video";

/**
 * Draws a video's comments in place of the site's player, which cannot be made to load them again.
 *
 * Our canvas lies beside the site's and copies its box and opacity each frame, and the time comes from the
 * video element. So it follows seek, pause, speed, fullscreen and the comment toggle with no code for each.
 */
export class Takeover {
  readonly threads: Thread[];
  readonly danmaku: Danmaku;
  readonly canvas: HTMLCanvasElement;
  private readonly place = island("canvas{position:absolute;pointer-events:none;object-fit:contain}");
  private covered: HTMLCanvasElement | null = null;
  private request = 0;

  /** Throws, leaving the page as it was, if it cannot start. If drawing fails later, `onFailure` must `stop` it. */
  constructor(
    video: Video,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.place.host.remove(); // It joins the page beside the site's canvas.
    const canvas = createRef<HTMLCanvasElement>();
    this.place.render(<canvas ref={canvas} />);
    this.canvas = canvas.current as HTMLCanvasElement;
    this.threads = video.threads;
    const entries = timetable(video.threads, video.watch.ng);
    this.danmaku = new Danmaku(this.canvas, entries, (id) => video.session.hidden.has(id));
    this.request = requestAnimationFrame(this.tick);
  }

  stop(): void {
    cancelAnimationFrame(this.request);
    this.cover(null);
    this.danmaku.destroy();
    this.place.remove();
  }

  private readonly tick = (): void => {
    this.request = requestAnimationFrame(this.tick);
    try {
      this.draw();
    } catch (error) {
      this.onFailure(error);
    }
  };

  private draw(): void {
    const theirs = findCanvas();
    const video = findVideo();
    this.cover(theirs);
    this.canvas.hidden = !theirs || !video || !showsComments(theirs);
    if (!theirs || !video || this.canvas.hidden) return;
    const { opacity, transform, transformOrigin, zIndex } = getComputedStyle(theirs);
    Object.assign(this.canvas.style, {
      left: `${theirs.offsetLeft}px`,
      top: `${theirs.offsetTop}px`,
      width: `${theirs.offsetWidth}px`,
      height: `${theirs.offsetHeight}px`,
      ...{ opacity, transform, transformOrigin, zIndex },
    });
    this.danmaku.draw(video.currentTime);
  }

  /** Clipping leaves the site's own `display`, `visibility` and `opacity` for us to follow. */
  private cover(theirs: HTMLCanvasElement | null): void {
    if (theirs === this.covered && this.place.host.isConnected) return;
    this.covered?.style.removeProperty("clip-path");
    this.covered = theirs;
    theirs?.style.setProperty("clip-path", "inset(100%)", "important");
    theirs?.after(this.place.host);
  }
}
