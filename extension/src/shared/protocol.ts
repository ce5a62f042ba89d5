/** The daemon's protocol, as docs/protocol.md gives it. */

export const PROTOCOL = 1;
export const DEFAULT_PORT = 25252;

export type SiteId = "niconico" | "nicolive" | "x" | "yahoo" | "youtube" | "bluesky" | "bilibili";
export type Reason = "toxic" | "off_topic" | "similar" | "author" | "rule" | "flood";
export type Action = "hide_similar" | "keep";
export type Width = "narrow" | "normal" | "wide";
export type Scope = "page" | "site" | "everywhere";
export type RuleKind = "word" | "regex" | "author" | "command" | "score";

export interface Page {
  site: SiteId;
  id: string;
  title?: string;
  genre?: string;
  tags?: string[];
  uploader?: string;
}

export interface Comment {
  id: string;
  text: string;
  author?: string;
  at_ms?: number;
  commands?: string[];
  fork?: string;
  score?: number;
  likes?: number;
  mine?: boolean;
  by_uploader?: boolean;
  followed?: boolean;
}

/** The extension never asks for detail, so it gets verdicts for hidden comments only. */
export interface Verdict {
  id: string;
  reason: Reason;
  cause?: number;
}

export interface Feedback {
  action: Action;
  comment: Comment;
  width?: Width;
  scope?: Scope;
}

export interface Click {
  id: number;
  action: Action;
  text: string;
  width: Width;
  scope: Scope;
  site?: SiteId;
  title?: string;
  created: number;
}

export interface Rule {
  id?: number;
  kind: RuleKind;
  pattern: string;
  allow?: boolean;
  hide_author?: boolean;
  enabled?: boolean;
  sites?: string[];
  videos?: string[];
  uploaders?: string[];
  tags?: string[];
}

export interface Hide {
  id: number;
  at: number;
  site: SiteId;
  page: string;
  title?: string;
  comment: Comment;
  reason: Reason;
  click?: Click;
  rule?: Rule;
}

/** What differs on one site. Setting a dial to null makes it follow the general one again. */
export interface SiteSettings {
  enabled?: boolean;
  toxicity?: number | null;
  off_topic?: number | null;
}

export interface Settings {
  enabled: boolean;
  toxicity: number;
  off_topic: number;
  sites: Partial<Record<SiteId, SiteSettings>>;
  coverage: number | null;
  hide_easy: boolean;
  spare_likes: number | null;
  thin_floods: boolean;
  save_threads: boolean;
}

export interface Day {
  day: string;
  counts: Partial<Record<Reason, number>>;
}

export interface Imported {
  added: number;
  skipped: { entry: string; why: string }[];
}

export interface Search {
  query?: string;
  limit?: number;
  before?: number;
}

/** Each request's fields, then its reply's. */
export interface Requests {
  classify: [{ page: Page; comments: Comment[] }, { verdicts: Verdict[] }];
  feedback: [Feedback & { page: Page; key: string; private?: boolean }, { click: number }];
  preview: [
    { page: Page; comments: Comment[]; click?: Feedback; settings?: Partial<Settings> },
    { verdicts: Verdict[] },
  ];
  settings: [{ set?: Partial<Settings> }, { settings: Settings }];
  clicks: [Search, { clicks: Click[] }];
  edit_click: [{ click: number; text?: string; width?: Width; scope?: Scope }, object];
  undo: [{ click: number }, object];
  rules: [Search, { rules: (Rule & { id: number })[] }];
  save_rule: [{ rule: Rule }, { rule: number }];
  delete_rule: [{ rule: number }, object];
  import_rules: [{ text: string }, Imported];
  follows: [{ site: SiteId; account: string; follows: string[] }, object];
  log: [Search, { hides: Hide[] }];
  stats: [object, { days: Day[] }];
  clients: [object, { clients: { id: number; name: string; created: number; current: boolean }[] }];
  revoke: [{ client: number }, object];
  export: [object, { text: string }];
  erase: [object, object];
  restore: [{ text: string }, object];
}

/** `code` is one of the protocol's, or "offline" or "unresponsive" when the daemon gave no answer. */
export class DaemonError extends Error {
  constructor(
    readonly code: string,
    message = code,
  ) {
    super(message);
  }
}
