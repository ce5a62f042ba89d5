/** A hidden comment with its reason and its undo, and the outcome of an import of rules. */

import type { ComponentChildren } from "preact";
import { common } from "../messages/common";
import { review } from "../messages/review";
import { call } from "../shared/background";
import { language } from "../shared/i18n";
import type { Hide, Imported, Page } from "../shared/protocol";
import { Failure, Quote, ReasonTag } from "./controls";
import { useAction } from "./hooks";

const DAY = new Intl.DateTimeFormat(language === "ja" ? "ja" : "en-GB", { day: "numeric", month: "long" });

export function formatDay(seconds: number): string {
  return DAY.format(seconds * 1000);
}

interface HideRowProps {
  hide: Pick<Hide, "comment" | "reason" | "click" | "rule">;
  page: Page;
  count?: number;
  isPrivate?: boolean;
  /** The viewer has already overruled this hide. */
  isKept?: boolean;
  children?: ComponentChildren;
}

export function HideRow({ hide, page, count, isPrivate, isKept, children }: HideRowProps) {
  const { comment, reason, click, rule } = hide;

  const { run, busy, error } = useAction();
  const keep = () =>
    call("feedback", { action: "keep", page, comment, key: crypto.randomUUID(), private: isPrivate });
  const undo = (id: number) => run(() => call("undo", { click: id }));
  return (
    <li>
      <ReasonTag reason={reason} />
      <Quote text={comment.text} count={count}>
        {rule && (
          <p class="muted comment">
            {(reason === "author" ? review.authorOfMatch : review.matchesRule)(rule.pattern)}
          </p>
        )}
        {click && (
          <p class="muted comment">
            {review.similarTo(click.text, formatDay(click.created))}{" "}
            <button class="quiet" disabled={busy} onClick={() => undo(click.id)}>
              {review.undoClick}
            </button>
          </p>
        )}
        {children}
        <Failure error={error} />
      </Quote>
      {!isKept ? (
        <button class="quiet" title={review.keepHint} disabled={busy} onClick={() => run(keep)}>
          {common.keep}
        </button>
      ) : (
        <span class="muted">✓ {review.kept}</span>
      )}
    </li>
  );
}

export function ImportOutcome({ added, skipped }: Imported) {
  return (
    <div role="status">
      <p>{review.imported(added)}</p>
      {skipped.length > 0 && (
        <details open>
          <summary>{review.skipped(skipped.length)}</summary>
          <ul class="rows">
            {skipped.map(({ entry, why }) => (
              <li>
                <Quote text={entry}>
                  <p class="muted">{why}</p>
                </Quote>
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
