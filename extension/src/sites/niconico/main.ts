import { hook } from "../../page/hook";
import { ask, hear, tell } from "../../shared/relay";
import { nextTask } from "../../shared/time";
import { MENU_BUTTONS, videoIn } from "./player";
import { dropComments, threadsOf } from "./threads";

export function main(): void {
  hook([
    { matches: (url, method) => method === "POST" && url.pathname === "/v1/threads", rewrite: filterThreads },
    {
      matches: (url) =>
        url.searchParams.get("responseType") === "json" && videoIn(url.pathname) !== undefined,
      // Held, not copied, so that the video is known before the page can ask for its comments.
      async rewrite(body, url) {
        tell("watch", JSON.stringify([videoIn(url.pathname), new TextDecoder().decode(body)]));
        return null;
      },
    },
  ]);
  hear("menu?", () => tell("menu", commentInMenu()));
}

/** Each step takes a task of its own: together they would stall the page on a large thread. */
async function filterThreads(body: Uint8Array): Promise<Uint8Array<ArrayBuffer> | null> {
  const text = new TextDecoder().decode(body);
  const answer = ask("threads", text);
  await nextTask();
  const response = JSON.parse(text);
  const threads = threadsOf(response);
  const ids = await answer;
  await nextTask();
  tell("delivered", JSON.stringify([threads[0]?.id, [...ids]]));
  if (!ids.size) return null;
  dropComments(threads, ids);
  const filtered = JSON.stringify(response);
  await nextTask();
  return new TextEncoder().encode(filtered);
}

/** React keeps the open menu's comment on the element, where only this world can see it. */
function commentInMenu(): string {
  const buttons = document.querySelector(MENU_BUTTONS) ?? {};
  type Fiber = { child?: { memoizedProps?: { comment?: { id?: string } } } };
  const fiber = Object.entries<Fiber>(buttons).find(([key]) => key.startsWith("__reactFiber$"))?.[1];
  return fiber?.child?.memoizedProps?.comment?.id ?? "";
}
