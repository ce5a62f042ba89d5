/** What the popup and the options page can ask of a tab. A page's own scripts cannot reach this port. */

import type { Comment, Page, SiteId, Verdict } from "./protocol";

/** A frame's state. Each frame of the tab sends one on connecting, and again whenever asked. */
export interface Report {
  frame: string;
  site: SiteId;
  page?: Page;
  total: number;
  hidden: { comment: Comment; verdict: Verdict }[];
  foundNoComments: boolean;
  ngList?: string;
  /** Every comment; only when the question was "comments". */
  comments?: Comment[];
}

export type Question = "report" | "comments";

/** Asks every frame of a tab. Returns a function that asks again; `onReport` hears each frame's answer. */
export function inspect(tabId: number, onReport: (report: Report) => void): (question: Question) => void {
  let port: chrome.runtime.Port | undefined;
  return (question) => {
    if (!port) {
      port = chrome.tabs.connect(tabId);
      port.onMessage.addListener(onReport);
      port.onDisconnect.addListener(() => {
        void chrome.runtime.lastError; // Reading it marks "this tab has no adapter" as expected.
        port = undefined;
      });
    }
    port.postMessage(question);
  };
}
