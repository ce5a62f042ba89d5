import NiconiComments from "@xpadev-net/niconicomments";
import type { Entry } from "./timetable";

export const WIDTH = 1920;
export const HEIGHT = 1080;
/** Laying out a whole thread takes seconds, so comments join as their time nears, a few each frame. */
const PER_FRAME = 8;
/** A clock that steps back further than this, in hundredths of a second, was sought. */
const JITTER = 20;

/** A comment in the picture, on a canvas of WIDTH by HEIGHT. */
export interface Box {
  id: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Placed {
  comment: { id: number; invisible: boolean };
  pos: { x: number; y: number };
  width: number;
  height: number;
}
type ByTime = Record<number, Placed[]>;
/** The library can neither locate nor remove a comment, so we use these of its fields, and pin its version. */
type Layout = { timeline: ByTime; collision: Record<string, ByTime> };

/** Draws a timetable on a canvas, without the hidden comments. The others keep their places when one goes. */
export class Danmaku {
  private readonly renderer: NiconiComments;
  private readonly layout: Layout;
  private readonly added = new Set<Entry>();
  private readonly masked = new WeakSet<Placed>();
  private vpos = 0;
  /** Whether every comment that is due has been laid out. */
  isSettled = false;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly entries: Entry[],
    private readonly isHidden: (id: string) => boolean,
  ) {
    Object.assign(canvas, { width: WIDTH, height: HEIGHT });
    const surface = new NiconiComments.internal.renderer.CanvasRenderer(canvas);
    this.renderer = new NiconiComments(surface, undefined, { format: "empty" });
    this.layout = this.renderer as unknown as Layout;
  }

  draw(seconds: number): void {
    const vpos = seconds * 100;
    const wentBack = vpos < this.vpos - JITTER;
    if (wentBack) {
      this.forgetBefore(Infinity);
      this.added.clear();
    } else if (Math.floor(seconds) !== Math.floor(this.vpos / 100)) this.forgetBefore(vpos - 100);
    this.vpos = vpos;

    const due = this.due();
    if (due.length) this.renderer.addComments(...due.map(({ comment }) => ({ ...comment })));
    for (const entry of due) this.added.add(entry);
    this.isSettled = due.length < PER_FRAME;
    this.renderer.drawCanvas(vpos, this.mask() || wentBack || due.length > 0);
  }

  boxes(): Box[] {
    return this.inPicture()
      .filter(({ comment }) => !comment.invisible)
      .map((placed) => ({
        id: this.idOf(placed),
        ...placed.pos,
        width: placed.width,
        height: placed.height,
      }));
  }

  destroy(): void {
    this.renderer.destroy();
  }

  private due(): Entry[] {
    const due = [];
    for (const entry of this.entries) {
      if (entry.from > this.vpos || due.length === PER_FRAME) break;
      if (entry.until >= this.vpos && !this.added.has(entry) && !this.isHidden(entry.id)) due.push(entry);
    }
    return due;
  }

  /** Brings the comments that are laid out already into line with the verdicts. True if any changed. */
  private mask(): boolean {
    let hasChanged = false;
    for (const placed of this.inPicture()) {
      const hide = this.isHidden(this.idOf(placed));
      if (hide === this.masked.has(placed)) continue;
      placed.comment.invisible = hide;
      if (hide) this.masked.add(placed);
      else this.masked.delete(placed);
      hasChanged = true;
    }
    return hasChanged;
  }

  /** The library sorts its whole timeline on each addition, so the past must not pile up. */
  private forgetBefore(vpos: number): void {
    for (const table of [this.layout.timeline, ...Object.values(this.layout.collision)]) {
      for (const time of Object.keys(table)) if (Number(time) < vpos) Reflect.deleteProperty(table, time);
    }
  }

  private inPicture(): Placed[] {
    return this.layout.timeline[Math.floor(this.vpos)] ?? [];
  }

  private idOf({ comment }: Placed): string {
    return this.entries[comment.id]?.id ?? "";
  }
}
