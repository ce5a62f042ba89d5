import { useState } from "preact/hooks";
import { t } from "../messages/popup";
import { review } from "../messages/review";
import { call } from "../shared/background";
import type { Hide, Imported, Page, Verdict } from "../shared/protocol";
import type { Report } from "../shared/report";
import { distinct, Failure } from "../ui/controls";
import { HideRow, ImportOutcome } from "../ui/hides";
import { useAction, useLoad } from "../ui/hooks";
import { MoreButton, usePaging } from "../ui/paging";

/** What was hidden in this tab, each text once. */
export function HiddenHere({ reports, isPrivate }: { reports: Report[]; isPrivate: boolean }) {
  const paging = usePaging();
  const total = reports.reduce((sum, report) => sum + report.total, 0);
  if (!total) return null;
  const hidden = reports.flatMap(({ page, hidden }) =>
    page ? hidden.map((each) => ({ ...each, page })) : [],
  );
  const rows = distinct(hidden, ({ comment }) => comment.text);
  return (
    <section class="card">
      <h2>{review.summary(hidden.length, total)}</h2>
      <ul class="rows">
        {rows.slice(0, paging.limit).map(({ item, count }) => (
          <Row key={item.comment.id} {...item} count={count} isPrivate={isPrivate} />
        ))}
        <MoreButton paging={paging} found={rows.length} />
      </ul>
    </section>
  );
}

/** The click or rule behind a verdict. Listings start just before an id, and may hold thousands. */
async function causeOf({ reason, cause }: Verdict): Promise<Pick<Hide, "click" | "rule">> {
  if (cause === undefined) return {};
  const search = { before: cause + 1, limit: 1 };
  const isCause = ({ id }: { id: number }) => id === cause;
  if (reason === "similar") return { click: (await call("clicks", search)).clicks.find(isCause) };
  return { rule: (await call("rules", search)).rules.find(isCause) };
}

type RowProps = Report["hidden"][number] & { page: Page; count: number; isPrivate: boolean };

function Row({ comment, verdict, ...props }: RowProps) {
  const cause = useLoad(() => causeOf(verdict), [verdict.reason, verdict.cause]).value;
  return <HideRow hide={{ comment, reason: verdict.reason, ...cause }} {...props} />;
}

export function NgImport({ ngList }: { ngList: string }) {
  const [outcome, setOutcome] = useState<Imported>();
  const { run, busy, error } = useAction();
  if (outcome) return <ImportOutcome {...outcome} />;
  return (
    <>
      <button
        disabled={busy}
        onClick={() => run(() => call("import_rules", { text: ngList }).then(setOutcome))}
      >
        {t.importNg}
      </button>
      <Failure error={error} />
    </>
  );
}
