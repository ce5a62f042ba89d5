/** Fetches commenters' public follow lists. That tells the server whose replies are read, so it is opt-in. */

import * as v from "valibot";
import { call } from "../../shared/background";
import { maybe, those } from "../../shared/loose";

const ENDPOINT = "https://public.api.bsky.app/xrpc/app.bsky.graph.getFollows";
const FRESH_MS = 7 * 24 * 3600_000;
const REMEMBERED = 5000;
const MOST_PAGES = 20;
const SPACING_MS = 300;
const PAUSE_MS = { unsaid: 60_000, longest: 3600_000 };

const FollowsPage = v.object({ follows: those(v.object({ did: v.string() })), cursor: maybe(v.string()) });

export function readFollows(json: string): { follows: string[]; cursor?: string } {
  const { follows, cursor } = v.parse(FollowsPage, JSON.parse(json));
  return { follows: follows.map(({ did }) => did), cursor };
}

/** How long a 429 asks us to wait. `Retry-After` is a duration and `RateLimit-Reset` a time, in seconds. */
export function pauseMs(headers: Headers, now: number): number {
  const asked =
    Number(headers.get("retry-after")) * 1000 || Number(headers.get("ratelimit-reset")) * 1000 - now;
  return asked > 0 ? Math.min(asked, PAUSE_MS.longest) : PAUSE_MS.unsaid;
}

interface Stored {
  blueskyFollows: boolean;
  /** When each account's list was last fetched. */
  blueskyFetched: Record<string, number>;
  blueskyPausedUntil: number;
}

const stored = () =>
  chrome.storage.local.get<Stored>({ blueskyFollows: false, blueskyFetched: {}, blueskyPausedUntil: 0 });
const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Hands the daemon each account's list, one request at a time, for as long as `isWanted`. */
export async function fetchFollows(accounts: Iterable<string>, isWanted: () => boolean): Promise<void> {
  if (chrome.extension.inIncognitoContext) return;
  for (const account of accounts) {
    const { blueskyFollows, blueskyFetched } = await stored();
    if (!blueskyFollows) return;
    if (Date.now() - (blueskyFetched[account] ?? 0) < FRESH_MS) continue;
    if (!(await fetchList(account, isWanted))) return;
    const latest = Object.entries((await stored()).blueskyFetched).sort((a, b) => b[1] - a[1]);
    const kept = Object.fromEntries(latest.slice(0, REMEMBERED - 1));
    await chrome.storage.local.set({ blueskyFetched: { ...kept, [account]: Date.now() } });
  }
}

/** False if it had to stop short. */
async function fetchList(account: string, isWanted: () => boolean): Promise<boolean> {
  const query = new URLSearchParams({ actor: account, limit: "100" });
  for (let page = 0; page < MOST_PAGES; page++) {
    const response = await request(query, isWanted);
    if (response?.status === 400) return true; // The account is gone.
    if (!response?.ok) return false;
    const { follows, cursor } = readFollows(await response.text());
    await call("follows", { site: "bluesky", account, follows });
    // A page can be short, or empty, long before the end.
    if (cursor === undefined) break;
    query.set("cursor", cursor);
  }
  return true;
}

/** Waits out any 429, also one that another tab got. */
async function request(query: URLSearchParams, isWanted: () => boolean): Promise<Response | undefined> {
  for (;;) {
    await sleep(SPACING_MS);
    const { blueskyFollows, blueskyPausedUntil } = await stored();
    if (!blueskyFollows || !isWanted()) return undefined;
    if (Date.now() < blueskyPausedUntil) continue;
    const response = await fetch(`${ENDPOINT}?${query}`, {
      credentials: "omit",
      referrerPolicy: "no-referrer",
    });
    if (response.status !== 429) return response;
    await chrome.storage.local.set({
      blueskyPausedUntil: Date.now() + pauseMs(response.headers, Date.now()),
    });
  }
}
