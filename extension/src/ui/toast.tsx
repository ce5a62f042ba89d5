import { useLayoutEffect, useRef } from "preact/hooks";
import { common } from "../messages/common";
import { Failure } from "./controls";
import { useAction } from "./hooks";
import { island } from "./shadow";

const SHOWN_MS = 12_000;

export interface Offer {
  label: string;
  run(): Promise<unknown>;
}

/** One toast of each kind is on screen at most. A lasting one sits above a passing one. */
const shown = new Map<boolean, () => void>();

/** A message with one action, at the foot of the page. Returns a function that removes it. */
export function toast(text: string, offer: Offer, lasting = false): () => void {
  shown.get(lasting)?.();
  const place = island(lasting ? ".toast{bottom:84px}" : "");
  shown.set(lasting, place.remove);
  place.render(<Toast text={text} offer={offer} close={place.remove} />);
  if (!lasting) setTimeout(place.remove, SHOWN_MS);
  return place.remove;
}

function Toast({ text, offer, close }: { text: string; offer: Offer; close(): void }) {
  const box = useRef<HTMLDivElement>(null);
  const { run, busy, error } = useAction();
  // A popover shows above a fullscreen player too.
  useLayoutEffect(() => box.current?.showPopover(), []);
  return (
    <div ref={box} class="toast row" popover="manual" role="status">
      {error ? <Failure error={error} /> : text}
      <button class="quiet" disabled={busy} onClick={() => run(() => offer.run().then(close))}>
        {offer.label}
      </button>
      <button class="quiet" aria-label={common.close} onClick={close}>
        ✕
      </button>
    </div>
  );
}
