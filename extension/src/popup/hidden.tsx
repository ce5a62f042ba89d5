import { useState } from "preact/hooks";
import { t } from "../messages/popup";
import { call } from "../shared/background";
import type { Imported } from "../shared/protocol";
import type { Report } from "../shared/report";
import { distinct, Failure } from "../ui/controls";
import { HideRow, ImportOutcome } from "../ui/hides";
import { useAction } from "../ui/hooks";
import { MoreButton, usePaging } from "../ui/paging";
import { useCall } from "../ui/page";

/** What was hidden in this tab, each text once. */
export function HiddenHere({ reports, isPrivate }: { reports: Report[]; isPrivate: boolean }) {
  const clicks = useCall("clicks", {}).value?.clicks;
  const rules = useCall("rules", {}).value?.rules;
  const paging = usePaging();
  const total = reports.reduce((sum, report) => sum + report.total, 0);
  if (!total) return null;
  const hidden = reports.flatMap(({ page, hidden }) =>
    page ? hidden.map((each) => ({ ...each, page })) : [],
  );
  const rows = distinct(hidden, ({ comment }) => comment.text);
  return (
    <section class="card">
      <h2>{t.summary(hidden.length, total)}</h2>
      <ul class="rows">
        {rows.slice(0, paging.limit).map(({ item: { comment, verdict, page }, count }) => {
          const isCause = ({ id }: { id: number }) => id === verdict.cause;
          const reason = verdict.reason ?? "toxic";
          const cause =
            reason === "similar" ? { click: clicks?.find(isCause) } : { rule: rules?.find(isCause) };
          return (
            <HideRow
              key={comment.id}
              hide={{ comment, reason, ...cause }}
              page={page}
              count={count}
              isPrivate={isPrivate}
            />
          );
        })}
        <MoreButton paging={paging} found={rows.length} />
      </ul>
    </section>
  );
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
