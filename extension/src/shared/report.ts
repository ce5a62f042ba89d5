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
