/** Bluesky. Replies are judged from the response, and found on screen by their author and link. */

import { onNavigate } from "../../content/frame";
import { forward, hearResponse } from "../../page/forward";
import { hook } from "../../page/hook";
import { Replies } from "../../replies/replies";
import { coalesced } from "../../shared/time";
import { fetchFollows } from "./follows";
import { keyOf, readThread, replyId } from "./thread";

const ITEM = "postThreadItem-by-";
/** By path alone: a signed-in app asks the viewer's own server. */
const THREAD_PATH = /^\/xrpc\/app\.bsky\.\w+\.getPostThread\w*$/;

export function main(): void {
  hook([
    forward(
      "thread",
      ({ pathname }) => THREAD_PATH.test(pathname),
      (query) => query.get("anchor") ?? query.get("uri"),
    ),
  ]);
}

export function content(): void {
  const replies = new Replies({
    site: "bluesky",
    selector: `[data-testid^="${ITEM}"]`,
    pageId: () => /^\/profile\/[^/]+\/post\/([^/]+)\/?$/.exec(location.pathname)?.[1],
    viewer: viewerDid,
    identify(item) {
      const link = item.querySelector('a[href*="/post/"]')?.getAttribute("href");
      return link ? replyId(item.dataset.testid?.slice(ITEM.length) ?? "", link) : undefined;
    },
  });
  const learnFollows = coalesced(async () => {
    const thread = replies.current;
    const authors = [...(thread?.comments.values() ?? [])].flatMap(({ author, mine }) =>
      mine ? [] : (author ?? []),
    );
    const isWanted = () => replies.frame.enabled && replies.current === thread;
    await fetchFollows(new Set(authors), isWanted).catch(() => undefined);
  });
  hearResponse("thread", (json, anchor) => {
    const { details, comments } = readThread(json);
    const thread = replies.thread(keyOf(anchor));
    replies.describe(thread, details);
    void replies.add(thread, comments, /"depth":\s*[1-9]/.test(json)).then(learnFollows);
  });
  onNavigate(() => void learnFollows());
}

function viewerDid(): string | undefined {
  return /"currentAccount":\{[^}]*?"did":"([^"]+)"/.exec(localStorage.getItem("BSKY_STORAGE") ?? "")?.[1];
}
