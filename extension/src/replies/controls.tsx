/** What we add to a site's replies: a line for each hidden one, and a button on the one pointed at. */

import { common, REASONS } from "../messages/common";
import { describe } from "../messages/connection";
import { t } from "../messages/replies";
import type { Comment, Reason } from "../shared/protocol";
import { hideSimilar } from "../ui/hide-similar";
import { type Island, island } from "../ui/shadow";
import { toast } from "../ui/toast";
import css from "./controls.css";
import type { Row } from "./hider";
import type { Thread } from "./thread";

export class ReplyControls {
  private readonly roots = new WeakMap<HTMLElement, ParentNode>();
  private readonly lines = new WeakMap<HTMLElement, { place: Island; id: string; reason: Reason }>();
  private pointed: HTMLElement | undefined;
  private offer: Island | undefined;

  update(element: HTMLElement, row: Row | undefined): void {
    if (element === this.pointed) this.drawOffer(element, row);
    const isHidden = row?.thread.stateOf(row.id) === "hidden";
    const reason = isHidden ? row.thread.hidden.get(row.id)?.reason : undefined;
    const line = this.lines.get(element);
    if (line?.place.host.isConnected && line.id === row?.id && line.reason === reason) return;
    line?.place.remove();
    this.lines.delete(element);
    if (!row || !reason) return;
    const place = island(css, this.rootOf(element));
    place.render(
      <Line reason={reason} colour={textColour(element)} show={() => row.thread.reveal(row.id)} />,
    );
    this.lines.set(element, { place, id: row.id, reason });
  }

  pointAt(element: HTMLElement | undefined, row: Row | undefined): void {
    if (element === this.pointed) return;
    this.withdrawOffer();
    this.pointed = element;
    if (element) this.drawOffer(element, row);
  }

  private drawOffer(element: HTMLElement, row: Row | undefined): void {
    const comment = row?.thread.stateOf(row.id) === "shown" ? row.thread.comments.get(row.id) : undefined;
    if (!row || !comment || comment.mine || comment.by_uploader) return this.withdrawOffer();
    const { thread } = row;
    const [label, act] = thread.hidden.has(row.id) ? [common.keep, keep] : [common.hideSimilar, hideSimilar];
    this.offer ??= island(css, this.rootOf(element));
    this.offer.host.className = "offer";
    this.offer.render(
      <button class="offer" onClick={() => act(thread, comment)}>
        {label}
      </button>,
    );
  }

  private withdrawOffer(): void {
    this.offer?.remove();
    this.offer = undefined;
  }

  /** In a shadow root, our controls are no children of the site's element, so its framework never meets them. */
  private rootOf(element: HTMLElement): ParentNode {
    let root = this.roots.get(element);
    if (root) return root;
    try {
      root = element.attachShadow({ mode: "closed" });
      root.append(document.createElement("slot"));
    } catch {
      root = element; // It is of a kind that can't have one, such as a link.
    }
    this.roots.set(element, root);
    return root;
  }
}

function Line({ reason, colour, show }: { reason: Reason; colour: string; show(): void }) {
  return (
    <div class="line row" style={{ "--site-text": colour }}>
      <svg viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="2" stroke-linecap="round">
        <path d="M2 12c5-9 15-9 20 0-5 9-15 9-20 0M4 21 20 3" />
      </svg>
      <span>{t.hidden(REASONS[reason])}</span>
      <button onClick={show}>{t.show}</button>
    </div>
  );
}

async function keep(thread: Thread, comment: Comment): Promise<void> {
  try {
    const click = await thread.teach({ action: "keep", comment });
    toast(t.kept, { label: common.undo, run: () => thread.undo(click) });
  } catch (error) {
    toast(describe(error), { label: common.keep, run: () => keep(thread, comment) });
  }
}

/** The colour of the longest text in an element. */
function textColour(element: HTMLElement): string {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let longest = { length: 0, parent: element };
  while (walker.nextNode()) {
    const { length } = walker.currentNode.nodeValue?.trim() ?? "";
    if (length > longest.length) longest = { length, parent: walker.currentNode.parentElement ?? element };
  }
  return getComputedStyle(longest.parent).color;
}
