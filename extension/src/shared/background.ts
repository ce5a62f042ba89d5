/** How content scripts and the extension's pages talk to the background, which alone holds the socket. */

import { DaemonError, type Requests, type SiteId } from "./protocol";

export type State = "ready" | "offline" | "unresponsive" | "unauthorized" | "protocol";

export interface Calls extends Requests {
  status: [object, { state: State; port: number }];
  pair: [{ code: string }, object];
  set_port: [{ port: number }, object];
  /** A frame's heartbeat. Verdicts are stale once `epoch` has changed. */
  sync: [{ site: SiteId; hidden: number }, { epoch: string | null; enabled: boolean }];
}

export type Fields<K extends keyof Calls> = Calls[K][0];
/** Every reply carries the epoch in which its request was sent. */
export type Reply<K extends keyof Calls> = Calls[K][1] & { epoch: string | null };
export type Message = { [K in keyof Calls]: { type: K } & Fields<K> }[keyof Calls];
export type Outcome = { reply: object } | { code: string; message: string };

/** Sent to every frame and page when the connection, or anything that the viewer taught, has changed. */
export const CHANGED = "changed";

export async function call<K extends keyof Calls>(type: K, fields: Fields<K>): Promise<Reply<K>> {
  const outcome: Outcome = await chrome.runtime.sendMessage({ ...fields, type });
  if ("code" in outcome) throw new DaemonError(outcome.code, outcome.message);
  return outcome.reply as Reply<K>;
}

/** Returns a function that stops listening. */
export function onChanged(listener: () => void): () => void {
  const hear = (message: unknown): undefined => void (message === CHANGED && listener());
  chrome.runtime.onMessage.addListener(hear);
  return () => chrome.runtime.onMessage.removeListener(hear);
}
