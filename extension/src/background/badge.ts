import { STATES } from "../messages/connection";
import type { State } from "../shared/background";

/** Hidden comments by tab, then by frame. Heartbeats fill it again after the background has stopped. */
const counts = new Map<number, Map<number, number>>();

/** Without a tab, this sets the badge of every tab that has no comments. */
export async function showBadge(state: State, hidden = 0, tabId?: number): Promise<void> {
  const isReady = state === "ready";
  const count = hidden > 999 ? "999+" : String(hidden || "");
  await Promise.allSettled([
    chrome.action.setBadgeText({ tabId, text: isReady ? count : "!" }),
    chrome.action.setBadgeBackgroundColor({ tabId, color: isReady ? "#0b6e75" : "#b3261e" }),
    chrome.action.setTitle({ tabId, title: isReady ? "nicofilter" : `nicofilter: ${STATES[state]}` }),
  ]);
}

export function countHidden(state: State, tabId: number, frameId: number, hidden: number): Promise<void> {
  const frames = counts.get(tabId) ?? new Map<number, number>();
  counts.set(tabId, frames.set(frameId, hidden));
  const total = [...frames.values()].reduce((sum, count) => sum + count);
  return showBadge(state, total, tabId);
}

export function forgetTab(tabId: number): void {
  counts.delete(tabId);
}
