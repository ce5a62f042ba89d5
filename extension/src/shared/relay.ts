/**
 * The channel between an adapter's two halves: `main()` in the page's world and `content()` in ours.
 *
 * The page can read and forge everything on it. So `content()` checks what it receives, answers with
 * nothing but ids to drop, and never saves anything because of a message. Only strings cross, since Firefox
 * keeps each world's objects from the other.
 */

import { DEADLINE_MS, nextTask, within } from "./time";

/** Sends `text` to the other half, which has handled it by the time that this returns. */
export function tell(topic: string, text: string): void {
  document.dispatchEvent(new CustomEvent(`nicofilter:${topic}`, { detail: text }));
}

function listen(name: string, listener: (detail: string) => void, signal?: AbortSignal): void {
  const hear = (event: Event): void => {
    const { detail } = event as CustomEvent<unknown>;
    if (typeof detail === "string") listener(detail);
  };
  document.addEventListener(`nicofilter:${name}`, hear, { signal });
}

let asked = 0;

/** Sends `text` to the other half and waits for its ids. No answer by the deadline means none. */
export async function ask(topic: string, text: string): Promise<Set<string>> {
  const ticket = `${topic}-${asked++}`;
  const done = new AbortController();
  const reply = new Promise<string>((resolve) => listen(ticket, resolve, done.signal));
  tell(topic, `${ticket} ${text}`);
  const ids = reply.then((json) => new Set<string>(JSON.parse(json)));
  return within(DEADLINE_MS, ids, new Set<string>()).finally(() => done.abort());
}

/** Answers `ask`, in order of arrival. A handler that throws, as on forged text, answers with no ids. */
export function answer(
  topic: string,
  handler: (text: string) => Iterable<string> | Promise<Iterable<string>>,
): void {
  let turn = Promise.resolve();
  listen(topic, async (detail) => {
    const space = detail.indexOf(" ");
    turn = turn.then(nextTask);
    const ids = await turn.then(() => handler(detail.slice(space + 1))).catch(() => []);
    tell(detail.slice(0, space), JSON.stringify([...ids]));
  });
}

/** Hears `tell`. Text that makes the handler throw is ignored. */
export function hear(topic: string, handler: (text: string) => void): void {
  listen(topic, (text) => {
    try {
      handler(text);
    } catch (error) {
      console.debug(`nicofilter: unreadable ${topic}`, error);
    }
  });
}
