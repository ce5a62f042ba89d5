/**
 * The one DOM hider. It marks each reply's element with a state that static/replies.css gives a look.
 * Mutation observers run before the browser paints, so no reply is ever drawn without its mark.
 */

import type { Frame } from "../content/frame";
import { coalesced, inSlices } from "../shared/time";
import { ReplyControls } from "./controls";
import type { Thread } from "./thread";

const MARK = "data-nicofilter";
const MARKS = {
  listed: { pending: "pending", hidden: "collapsed", shown: "shown" },
  flying: { pending: undefined, hidden: "gone", shown: undefined },
};
/** A recycled element changes at least one of these, or its content. */
const TELLING_ATTRIBUTES = ["id", "href", "alt"];

/** The comment that an element shows. */
export interface Row {
  thread: Thread;
  /** What the adapter calls it. */
  key: string;
  id: string;
}

export interface Markup {
  /** The elements that show one comment each. */
  selector: string;
  /** The elements fly over a video: a hidden one vanishes, with no line, and none gets a button. */
  flying?: boolean;
  locate(element: HTMLElement, previous: Row | undefined): Row | undefined;
}

export class Hider {
  private readonly rows = new WeakMap<HTMLElement, Row>();
  private readonly unread = new Set<HTMLElement>();
  private readonly controls = new ReplyControls();
  private wasEnabled = true;

  constructor(
    private readonly frame: Frame,
    private readonly markup: Markup,
  ) {
    new MutationObserver((records) => this.readChanged(this.touchedBy(records))).observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: TELLING_ATTRIBUTES,
    });
    frame.watch(() => {
      if (frame.enabled !== this.wasEnabled) this.scan();
      this.wasEnabled = frame.enabled;
    });
    if (markup.flying) return;
    for (const type of ["pointerover", "focusin"]) {
      document.addEventListener(
        type,
        ({ target }) => target instanceof Element && this.pointAt(target),
        true,
      );
    }
  }

  /** Looks at every element again, or only at those that have no comment yet. */
  scan(onlyUnknown = false): void {
    this.read(this.elements().filter((element) => !onlyUnknown || !this.rows.has(element)));
  }

  private elements(): HTMLElement[] {
    return [...document.querySelectorAll<HTMLElement>(this.markup.selector)];
  }

  private touchedBy(records: MutationRecord[]): Set<HTMLElement> {
    const { selector } = this.markup;
    const touched = new Set<HTMLElement>();
    for (const { target, addedNodes } of records) {
      const around = (target instanceof Element ? target : target.parentElement)?.closest<HTMLElement>(
        selector,
      );
      if (around) touched.add(around);
      for (const node of addedNodes) {
        if (!(node instanceof HTMLElement)) continue;
        if (node.matches(selector)) touched.add(node);
        for (const inside of node.querySelectorAll<HTMLElement>(selector)) touched.add(inside);
      }
    }
    return touched;
  }

  private read(elements: Iterable<HTMLElement>): void {
    const batch = [...elements];
    for (const element of batch) this.unread.add(element);
    void inSlices(batch, (element) => {
      if (!this.unread.delete(element)) return;
      const row = this.frame.enabled ? this.markup.locate(element, this.rows.get(element)) : undefined;
      if (row) this.rows.set(element, row);
      else this.rows.delete(element);
      this.paint(element);
    });
  }

  private readChanged(elements: Set<HTMLElement>): void {
    this.read(elements);
    if (this.markup.flying || !this.frame.enabled || !this.frame.session) return;
    // Those that the first slice did not reach may hold anything now, and must not be drawn meanwhile.
    for (const element of elements) {
      const isOpen = this.unread.has(element) && element.getAttribute(MARK) !== "collapsed";
      if (isOpen) element.setAttribute(MARK, "pending");
    }
  }

  readonly repaint = coalesced(() =>
    inSlices(this.elements(), (element) => this.unread.has(element) || this.paint(element)),
  );

  private paint(element: HTMLElement): void {
    const row = this.rows.get(element);
    // A live chat that is scrolled back can outlast our memory of it. What was hidden there stays so until asked for.
    const isForgotten = row && !row.thread.comments.has(row.id) && !row.thread.revealed.has(row.id);
    if (isForgotten && element.getAttribute(MARK) === "collapsed") return;
    if (row) row.thread.isOnScreen = true;
    const state = row?.thread.stateOf(row.id);
    const { flying } = this.markup;
    const mark = state && MARKS[flying ? "flying" : "listed"][state];
    if (!mark) element.removeAttribute(MARK);
    else if (element.getAttribute(MARK) !== mark) element.setAttribute(MARK, mark);
    if (!flying) this.controls.update(element, row);
  }

  private pointAt(target: Element): void {
    const element = target.closest<HTMLElement>(this.markup.selector) ?? undefined;
    const row = element && this.rows.get(element);
    // A row left over from another page would not follow a click.
    this.controls.pointAt(row && row.thread !== this.frame.session ? undefined : element, row);
  }
}
