/** The `/v1/threads` response. Whatever is not understood here is left as it is. */

import type { Comment } from "../../shared/protocol";

/** The uploader's fork, with its scripts, is never filtered; nor is one that we have never seen. */
const VIEWER_FORKS = ["main", "easy", "ai"];

export interface RawComment {
  id: string;
  body: string;
  vposMs?: number;
  commands?: string[];
  userId?: string;
  score?: number;
  nicoruCount?: number;
  isMyPost?: boolean;
  isPremium?: boolean;
  postedAt?: string;
}

export interface Thread {
  id: string;
  fork: string;
  comments: RawComment[];
}

/** The threads inside a parsed response, not copies. An error body has none. */
export function threadsOf(response: unknown): Thread[] {
  const threads = (response as { data?: { threads?: unknown } } | null)?.data?.threads;
  return Array.isArray(threads) ? threads.filter((thread) => Array.isArray(thread?.comments)) : [];
}

export function isReadable(comment: RawComment | null): boolean {
  return typeof comment?.id === "string" && typeof comment.body === "string";
}

export function commandsOf({ commands }: RawComment): string[] {
  return Array.isArray(commands) ? commands.filter((command) => typeof command === "string") : [];
}

// One field of the wrong type would put the whole thread on the daemon's slow path.
const integer = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) ? Number(value) : undefined;

export function viewerComments(threads: Thread[]): Comment[] {
  return threads.filter(isByViewers).flatMap(({ fork, comments }) =>
    comments.filter(isReadable).map((raw) => ({
      id: raw.id,
      text: raw.body,
      author: typeof raw.userId === "string" ? raw.userId : undefined,
      at_ms: integer(raw.vposMs),
      commands: commandsOf(raw),
      fork,
      score: integer(raw.score) || undefined,
      likes: integer(raw.nicoruCount) || undefined,
      mine: raw.isMyPost === true || undefined,
    })),
  );
}

/** Removes comments in place. Counts are lifetime totals, and stay. */
export function dropComments(threads: Thread[], ids: Set<string>): void {
  for (const thread of threads.filter(isByViewers)) {
    thread.comments = thread.comments.filter((comment) => !ids.has(comment?.id));
  }
}

function isByViewers({ fork }: Thread): boolean {
  return VIEWER_FORKS.includes(fork);
}
