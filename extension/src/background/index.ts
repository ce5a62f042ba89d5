import { CHANGED, type Message, type Outcome } from "../shared/background";
import { forgetTab, showBadge } from "./badge";
import { Daemon } from "./daemon";
import { registerSites } from "./registration";
import { route } from "./router";

const daemon = new Daemon();

daemon.watch(async () => {
  const tabs = await chrome.tabs.query({ discarded: false });
  // Most tabs have no listener, and refuse the message.
  await Promise.allSettled([
    showBadge(daemon.state ?? "offline"),
    chrome.runtime.sendMessage(CHANGED),
    ...tabs.map(({ id }) => id !== undefined && chrome.tabs.sendMessage(id, CHANGED)),
  ]);
});

chrome.runtime.onMessage.addListener((message: Message, sender, respond: (outcome: Outcome) => void) => {
  route(daemon, message, sender).then(
    (reply) => respond({ reply }),
    (error) => respond({ code: error.code ?? "internal", message: error.message }),
  );
  return true;
});

function start(): void {
  void registerSites();
  void daemon.ping(); // The badge shows the outcome.
}

chrome.runtime.onStartup.addListener(start);
chrome.runtime.onInstalled.addListener(({ reason }) => {
  start();
  if (reason === "install") void chrome.runtime.openOptionsPage();
});
chrome.permissions.onAdded.addListener(registerSites);
chrome.permissions.onRemoved.addListener(registerSites);
chrome.tabs.onRemoved.addListener(forgetTab);
