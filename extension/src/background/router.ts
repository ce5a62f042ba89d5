/** Answers the messages of content scripts and of the extension's own pages. */

import type { Message } from "../shared/background";
import { DaemonError } from "../shared/protocol";
import { within } from "../shared/time";
import { countHidden } from "./badge";
import type { Daemon } from "./daemon";

/** A script that shares a process with a web page may not read or change anything else. */
const OPEN_TO_SITES = ["sync", "classify", "preview", "feedback", "undo", "follows"];
/** How long comments wait for a daemon that failed last time. */
const RETRY_MS = 500;

export async function route(
  daemon: Daemon,
  message: Message,
  sender: chrome.runtime.MessageSender,
): Promise<object> {
  const isOurs = sender.url?.startsWith(chrome.runtime.getURL("")) ?? false;
  if (!isOurs && !OPEN_TO_SITES.includes(message.type)) throw new DaemonError("bad_request");
  // The popup has no tab of its own, so it says when it speaks for a private one.
  const isPrivate = Boolean(sender.tab?.incognito || ("private" in message && message.private));

  switch (message.type) {
    case "status":
      await daemon.ping();
      return { state: daemon.state, port: await daemon.port() };
    case "pair":
      await daemon.pair(message.code, browserName());
      return {};
    case "set_port":
      await daemon.reconnect({ port: message.port });
      return {};
    case "sync":
      await daemon.ping();
      if (sender.tab?.id !== undefined) {
        await countHidden(daemon.state ?? "offline", sender.tab.id, sender.frameId ?? 0, message.hidden);
      }
      return { epoch: daemon.epoch, enabled: daemon.isEnabled(message.site) };
    case "classify":
      if (
        daemon.state &&
        daemon.state !== "ready" &&
        !(await within(RETRY_MS, daemon.connect(), undefined))
      ) {
        throw new DaemonError(daemon.state);
      }
      await daemon.connect();
      if (!daemon.isEnabled(message.page.site)) return { verdicts: [], epoch: daemon.epoch };
      return daemon.request({ ...message, private: isPrivate });
    case "feedback": {
      // The socket can die with the click in flight. Its key makes a second try safe.
      const send = () => daemon.request({ ...message, private: isPrivate });
      return send().catch((error) => (error.code === "offline" ? send() : Promise.reject(error)));
    }
    case "follows":
      return isPrivate || !daemon.isEnabled(message.site) ? {} : daemon.request(message);
    default:
      return daemon.request(message);
  }
}

function browserName(): string {
  const names = { "Firefox/": "Firefox", "Edg/": "Edge", "OPR/": "Opera" };
  return Object.entries(names).find(([mark]) => navigator.userAgent.includes(mark))?.[1] ?? "Chrome";
}
