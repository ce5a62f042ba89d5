/** Passes a response from `main()` to `content()`, with the id of what it was asked for. */

import { hear, tell } from "../shared/relay";
import type { Route } from "./hook";

type Subject = (query: URLSearchParams) => string | null | undefined;

/** The page gets the response only after `content()` has, so nothing in it is drawn before we know of it. */
export function forward(topic: string, matches: Route["matches"], subject: Subject = () => ""): Route {
  return {
    matches,
    readsFirst: true,
    read: (body, { searchParams }) => tell(topic, `${subject(searchParams) ?? ""}\n${body}`),
  };
}

export function hearResponse(topic: string, handler: (body: string, subject: string) => void): void {
  hear(topic, (text) => {
    const split = text.indexOf("\n");
    handler(text.slice(split + 1), text.slice(0, split));
  });
}
