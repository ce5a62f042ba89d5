/** YouTube's comments, and its live chat, which has a frame of its own. Both recycle their elements. */

import { onNavigate } from "../../content/frame";
import { forward, hearResponse } from "../../page/forward";
import { hook } from "../../page/hook";
import { type Details, Replies } from "../../replies/replies";
import { textOf } from "../../replies/text";
import { LIVE_LIMIT } from "../../replies/thread";
import { hear, tell } from "../../shared/relay";
import { readChat, readComments, readPlayer } from "./responses";

const isChat = (): boolean => location.pathname.startsWith("/live_chat");
const endpoint = (name: RegExp) => (url: URL) =>
  url.pathname.startsWith("/youtubei/") && name.test(url.pathname);

function videoIn(address: string): string | undefined {
  return /(?:[?&]v=|\/(?:shorts|live|post)\/)([\w-]+)/.exec(address)?.[1];
}

export function main(): void {
  if (isChat()) hook([forward("chat", endpoint(/\/get_live_chat(_replay)?$/))]);
  else if (window === top) {
    hook([
      forward("comments", endpoint(/\/(next|create_comment|create_comment_reply)$/)),
      forward("comments", (url) => location.pathname.startsWith("/post/") && endpoint(/\/browse$/)(url)),
      // Only copied: the video must not wait for us.
      { matches: endpoint(/\/(player|get_watch)$/), read: (json) => tell("player", json) },
    ]);
    // The first video's details come inside the page, where only this world can see them.
    document.addEventListener("DOMContentLoaded", () => {
      const first = (window as { ytInitialPlayerResponse?: unknown }).ytInitialPlayerResponse;
      if (first) tell("player", JSON.stringify(first));
    });
  }
}

export function content(): void {
  if (isChat()) filterChat();
  else if (window === top) filterComments();
}

function filterComments(): void {
  const permalink = (element: HTMLElement) =>
    element.querySelector('a[href*="lc="]')?.getAttribute("href") ?? "";
  const replies = new Replies({
    site: "youtube",
    selector: "ytd-comment-view-model, ytd-comment-renderer",
    pageId: () => videoIn(location.href),
    identify: (element) => /[?&]lc=([^&]+)/.exec(permalink(element))?.[1],
    read(element) {
      // The last video's comments stay in the page until their elements are used again.
      if (videoIn(permalink(element)) !== videoIn(location.href)) return undefined;
      const by_uploader = element.querySelector("ytd-author-comment-badge-renderer") !== null;
      return { text: textOf(element.querySelector("#content-text")), by_uploader };
    },
    describe: (id) => detailsIn(document, id),
    expects: () => false, // Comments load only when the viewer scrolls to them.
  });
  hearResponse("comments", (json) => {
    const thread = replies.current;
    if (!thread || !/"comment(ThreadRenderer|EntityPayload)"/.test(json)) return;
    void replies.add(thread, readComments(json), true);
  });

  // Previews load other videos' details too, and the next video's can come before its address does.
  const recent: ReturnType<typeof readPlayer>[] = [];
  const publish = (): void => {
    const video = recent.find(({ id }) => id === videoIn(location.href));
    if (video) document.documentElement.dataset.nicofilterVideo = JSON.stringify(video);
  };
  hear("player", (json) => {
    recent.unshift(readPlayer(json));
    recent.splice(10);
    publish();
  });
  onNavigate(publish);
}

function filterChat(): void {
  // Null in a chat that another site embeds.
  const watchPage = window.frameElement?.ownerDocument;
  const replies = new Replies({
    site: "youtube",
    selector: "yt-live-chat-text-message-renderer, yt-live-chat-paid-message-renderer",
    limit: LIVE_LIMIT,
    pageId: () => videoIn(location.href) ?? videoIn(watchPage?.URL ?? "") ?? watchPage?.location.pathname,
    identify: (element) => element.id,
    // The first messages come inside the page, and the viewer's own are drawn before they are sent.
    read: (element) => ({
      text: textOf(element.querySelector("#message")),
      by_uploader: element.getAttribute("author-type") === "owner",
    }),
    describe: (id) => watchPage && detailsIn(watchPage, id),
    expects: () => false,
  });
  hearResponse("chat", (json) => {
    const thread = replies.current;
    if (thread) void replies.add(thread, readChat(json), json.includes('"authorExternalChannelId"'));
  });
}

/** A video's details: those left on the page for the chat's frame to find, or else those it was loaded with. */
function detailsIn(page: Document, id: string): Details | undefined {
  const published = JSON.parse(page.documentElement.dataset.nicofilterVideo ?? "{}");
  if (published.id === id) return published.details;
  const meta = (name: string) => page.querySelector<HTMLMetaElement>(`meta[itemprop="${name}"]`)?.content;
  if ((meta("identifier") ?? meta("videoId")) !== id) return { title: page.title.replace(/ - YouTube$/, "") };
  return { title: meta("name"), genre: meta("genre") };
}
