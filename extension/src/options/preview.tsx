/** What the dials do: to a page that is open in another tab, or else to sample comments. */

import { useEffect, useState } from "preact/hooks";
import { REASONS } from "../messages/common";
import { strength } from "../messages/options";
import { review } from "../messages/review";
import { call } from "../shared/background";
import type { Comment, Page, Settings, SiteId, SiteSettings } from "../shared/protocol";
import { inspect } from "../shared/report";
import { distinct, Failure, Quote, ReasonTag } from "../ui/controls";
import { useLoad } from "../ui/hooks";
import { MoreButton, usePaging } from "../ui/paging";
import { DIALS, levelOf } from "../ui/settings";
import { SAMPLE_COMMENTS, SAMPLE_TOPIC } from "./samples";

const LEVELS = [1, 2, 3, 4, 5];
const REASON_OF = { toxicity: "toxic", off_topic: "off_topic" } as const;

interface Thread {
  page: Page;
  comments: Comment[];
}

/** The comments of the open tabs, largest thread first. */
function useOpenThreads(): Thread[] {
  const [threads, setThreads] = useState<Thread[]>([]);
  useEffect(() => {
    void chrome.tabs.query({ discarded: false }).then((tabs) => {
      // Only a tab on a granted site shows its address.
      for (const { id, url, incognito } of tabs) {
        if (id === undefined || !url?.startsWith("https:") || incognito) continue;
        inspect(id, ({ page, comments }) => {
          if (page && comments?.length) setThreads((known) => [...known, { page, comments }]);
        })("comments");
      }
    });
  }, []);
  return threads.toSorted((a, b) => b.comments.length - a.comments.length);
}

export function Preview({ site, settings }: { site: SiteId | undefined; settings: Settings }) {
  const open = useOpenThreads().find(({ page }) => !site || page.site === site);
  const thread = open ?? { page: { ...SAMPLE_TOPIC, site: site ?? "niconico" }, comments: SAMPLE_COMMENTS };
  const paging = usePaging();
  const judge = async (dials: SiteSettings) => {
    const trial = { enabled: true, sites: { [thread.page.site]: { ...dials, enabled: true } } };
    return (await call("preview", { ...thread, settings: trial })).verdicts;
  };

  const chosen = Object.fromEntries(DIALS.map((dial) => [dial, levelOf(settings, site, dial)]));
  const { value: verdicts = [], error } = useLoad(
    () => judge(chosen),
    [open, site, JSON.stringify(settings)],
  );
  const byLevel = useLoad(
    () =>
      Promise.all(
        DIALS.map((dial) =>
          Promise.all(LEVELS.map((level) => judge({ toxicity: 0, off_topic: 0, [dial]: level }))),
        ),
      ),
    [open, site],
  );

  const texts = new Map(thread.comments.map(({ id, text }) => [id, text]));
  const hidden = distinct(
    verdicts.map((verdict) => ({ ...verdict, text: texts.get(verdict.id) ?? "" })),
    ({ text }) => text,
  );
  return (
    <section class="card stack">
      <div>
        <h2 class="comment">
          {strength.previewOf(open ? (open.page.title ?? open.page.id) : strength.samples)}
        </h2>
        {!open && <p class="muted">{strength.samplesHint}</p>}
      </div>
      <table>
        <tr>
          <th>{strength.level}</th>
          {LEVELS.map((level) => (
            <th key={level}>{level}</th>
          ))}
        </tr>
        {DIALS.map((dial, row) => (
          <tr key={dial}>
            <th>{REASONS[REASON_OF[dial]]}</th>
            {LEVELS.map((level, column) => (
              <td key={level} aria-current={level === chosen[dial]}>
                {byLevel.loading
                  ? "…"
                  : byLevel.value?.[row]?.[column]?.filter(({ reason }) => reason === REASON_OF[dial]).length}
              </td>
            ))}
          </tr>
        ))}
      </table>
      <Failure error={error} />
      <p role="status">{review.summary(verdicts.length, thread.comments.length)}</p>
      <ul class="rows short" tabIndex={0}>
        {hidden.slice(0, paging.limit).map(({ item, count }) => (
          <li key={item.id}>
            <ReasonTag reason={item.reason} />
            <Quote text={item.text} count={count} />
          </li>
        ))}
        <MoreButton paging={paging} found={hidden.length} />
      </ul>
    </section>
  );
}
