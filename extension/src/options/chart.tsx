import { REASONS } from "../messages/common";
import { history } from "../messages/options";
import type { Day, Reason } from "../shared/protocol";
import { ReasonTag } from "../ui/controls";
import { formatDay } from "../ui/hides";

const DAYS = 30;
const ALL_REASONS = Object.keys(REASONS) as Reason[];

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

/** The last DAYS days, oldest first, with the days that had no hides filled in. */
function calendar(days: Day[]): { label: string; counts: Day["counts"]; total: number }[] {
  return Array.from({ length: DAYS }, (_, index) => {
    const date = new Date();
    date.setDate(date.getDate() + index + 1 - DAYS);
    const localDay = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
    const counts = days.find(({ day }) => day === localDay)?.counts ?? {};
    return { label: formatDay(date.getTime() / 1000), counts, total: sum(Object.values(counts)) };
  });
}

/** Hides a day, stacked by reason. */
export function Chart({ days }: { days: Day[] }) {
  const bars = calendar(days);
  const peak = Math.max(...bars.map(({ total }) => total));
  const totalOf = (reason: Reason) => sum(bars.map(({ counts }) => counts[reason] ?? 0));
  const reasons = ALL_REASONS.filter(totalOf);
  return (
    <section class="card stack" aria-label={history.chart}>
      <header class="row">
        <h2 class="grow">{history.total(sum(bars.map(({ total }) => total)))}</h2>
        <span class="muted">{history.chart}</span>
      </header>
      <div class="chart" data-peak={peak || ""}>
        {bars.map(({ label, counts, total }) => (
          <div key={label} role="img" title={`${label}: ${history.total(total)}`}>
            {reasons.map((reason) => (
              <i
                key={reason}
                style={{ height: `${(100 * (counts[reason] ?? 0)) / peak}%`, background: `var(--${reason})` }}
              />
            ))}
          </div>
        ))}
      </div>
      <div class="row muted axis">
        <span>{bars[0]?.label}</span>
        <span>{bars.at(-1)?.label}</span>
      </div>
      <ul class="row wrap legend">
        {reasons.map((reason) => (
          <li key={reason}>
            <ReasonTag reason={reason} /> {totalOf(reason).toLocaleString()}
          </li>
        ))}
      </ul>
    </section>
  );
}
