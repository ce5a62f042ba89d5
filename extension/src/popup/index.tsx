import { useEffect, useState } from "preact/hooks";
import { t } from "../messages/popup";
import { inspect, type Report } from "../shared/report";
import { StatusLight, Trouble, useStatus } from "../ui/connection";
import { Failure } from "../ui/controls";
import { renderPage } from "../ui/page";
import { Dials, forSite, siteName, Switch, useSettings } from "../ui/settings";
import { HiddenHere, NgImport } from "./hidden";
import css from "./popup.css";

const POLL_MS = 500;

/** The latest report of each frame in the tab. */
function useReports(tabId: number): Report[] {
  const [reports, setReports] = useState<Record<string, Report>>({});
  useEffect(() => {
    const ask = inspect(tabId, (report) => setReports((known) => ({ ...known, [report.frame]: report })));
    ask("report");
    const timer = setInterval(() => ask("report"), POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return Object.values(reports);
}

function Popup({ tab }: { tab: chrome.tabs.Tab | undefined }) {
  const status = useStatus();
  const reports = useReports(tab?.id ?? 0);
  return (
    <main class="stack">
      <header class="row">
        <img src="icons/48.png" alt="" />
        <h1>nicofilter</h1>
        <span class="grow">{status?.state === "ready" && <StatusLight state="ready" />}</span>
        <button class="quiet" onClick={() => chrome.runtime.openOptionsPage()}>
          {t.options}
        </button>
      </header>
      {status && <Trouble status={status} />}
      {status?.state === "ready" && <Connected reports={reports} isPrivate={tab?.incognito ?? false} />}
    </main>
  );
}

function Connected({ reports, isPrivate }: { reports: Report[]; isPrivate: boolean }) {
  const handle = useSettings();
  if (!handle) return null;
  const { settings, change, error } = handle;
  const site = reports[0]?.site;
  const isOn = !site || settings.sites[site]?.enabled !== false;
  const ngList = reports.find((report) => report.ngList)?.ngList;
  return (
    <>
      {!settings.enabled && <p class="notice">{t.allOff}</p>}
      {reports.some((report) => report.foundNoComments) && <p class="notice">{t.foundNoComments}</p>}
      <section class="card stack">
        {site && (
          <Switch checked={isOn} onChange={(enabled) => change(forSite(settings, site, { enabled }))}>
            <b>{t.filterOn(siteName(site))}</b>
          </Switch>
        )}
        {isOn && <Dials handle={handle} site={site} />}
        <Failure error={error} />
      </section>
      {!site && <p class="muted">{t.noAdapter}</p>}
      {isOn && <HiddenHere reports={reports} isPrivate={isPrivate} />}
      {ngList && <NgImport ngList={ngList} />}
    </>
  );
}

void chrome.tabs
  .query({ active: true, currentWindow: true })
  .then(([tab]) => renderPage(css, <Popup tab={tab} />));
