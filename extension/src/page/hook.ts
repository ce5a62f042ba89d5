/** The one `fetch` and XHR hook, run in the page's world. On any failure the page gets the original. */

import { DEADLINE_MS, within } from "../shared/time";

type Bytes = Uint8Array<ArrayBuffer>;

/** Which successful responses an adapter wants, and one thing to do with them. */
export interface Route {
  matches(url: URL, method: string): boolean;
  /** Gets a copy of the body. The page is not kept waiting, unless `readsFirst`. */
  read?(text: string, url: URL): void;
  readsFirst?: boolean;
  /** Holds the response until it gives a new body, or null to keep the original. */
  rewrite?(body: Bytes, url: URL): Promise<Bytes | null>;
  /** Filters a streamed body. For `fetch` only. */
  stream?(url: URL): TransformStream<Bytes, Bytes>;
}

// Past the relay's own deadline, so that verdicts which just made it can still be applied.
const HOLD_MS = DEADLINE_MS + 500;

export function hook(routes: Route[]): void {
  const find: Find = (address, method) => {
    if (!URL.canParse(address, location.href)) return undefined;
    const url = new URL(address, location.href);
    const route = routes.find((route) => route.matches(url, method.toUpperCase()));
    return route && { route, url };
  };
  hookFetch(find);
  hookXhr(find);
}

type Match = { route: Route; url: URL };
type Find = (address: string, method: string) => Match | undefined;

function hookFetch(find: Find): void {
  window.fetch = new Proxy(window.fetch, {
    apply(fetch, self, args: Parameters<typeof window.fetch>) {
      const pending: Promise<Response> = Reflect.apply(fetch, self, args);
      const [input, init] = args;
      const request = input instanceof Request ? input : { url: String(input), method: "GET" };
      const match = find(request.url, init?.method ?? request.method);
      if (!match) return pending;
      return pending.then((response) => filterResponse(response, match).catch(() => response));
    },
  });
}

async function filterResponse(response: Response, { route, url }: Match): Promise<Response> {
  if (!response.ok || !response.body) return response;
  if (route.stream) return withBody(response, response.body.pipeThrough(route.stream(url)));
  if (route.rewrite) {
    const original = new Uint8Array(await response.clone().arrayBuffer());
    const body = await within(HOLD_MS, route.rewrite(original, url), null);
    return body ? withBody(response, body) : response;
  }
  const copy = response.clone().text();
  const reading = copy.then((text) => route.read?.(text, url)).catch(() => undefined);
  if (route.readsFirst) await within(HOLD_MS, reading, undefined);
  return response;
}

function withBody(original: Response, body: BodyInit): Response {
  const response = new Response(body, original);
  response.headers.delete("content-length");
  const { url, type, redirected } = original;
  for (const [name, value] of Object.entries({ url, type, redirected })) {
    Object.defineProperty(response, name, { value });
  }
  return response;
}

function hookXhr(find: Find): void {
  const matches = new WeakMap<XMLHttpRequest, Match | undefined>();
  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, {
    apply(open, xhr: XMLHttpRequest, args: [string, string | URL, boolean?]) {
      Reflect.deleteProperty(xhr, "response");
      Reflect.deleteProperty(xhr, "responseText");
      const [method, address, isAsync = true] = args;
      matches.set(xhr, isAsync ? find(String(address), String(method)) : undefined);
      return Reflect.apply(open, xhr, args);
    },
  });
  // Listeners run in order of registration, so only one added at construction precedes the page's.
  window.XMLHttpRequest = new Proxy(XMLHttpRequest, {
    construct(target, args, newTarget) {
      const xhr: XMLHttpRequest = Reflect.construct(target, args, newTarget);
      filterXhr(xhr, () => matches.get(xhr));
      return xhr;
    },
  });
}

const FINAL_EVENTS = ["readystatechange", "load", "loadend"];

/** Holds a finished request's events while its body is rewritten, then sends them again. */
function filterXhr(xhr: XMLHttpRequest, current: () => Match | undefined): void {
  const intercept = async (event: Event): Promise<void> => {
    const match = current();
    const succeeded = xhr.readyState === xhr.DONE && xhr.status >= 200 && xhr.status < 300;
    if (!match || !succeeded || !event.isTrusted) return;
    const { route, url } = match;
    if (route.rewrite) event.stopImmediatePropagation();
    if (event.type !== "readystatechange") return;
    if (!route.rewrite) return route.read?.(xhrText(xhr), url);

    const isBinary = xhr.responseType === "arraybuffer" || xhr.responseType === "blob";
    const rewritten = new Response(isBinary ? xhr.response : xhrText(xhr))
      .arrayBuffer()
      .then((buffer) => route.rewrite?.(new Uint8Array(buffer), url));
    const body = await within(HOLD_MS, rewritten, null);
    if (current() !== match || xhr.readyState !== xhr.DONE) return; // reopened or aborted meanwhile
    if (body) setXhrBody(xhr, body);
    for (const type of FINAL_EVENTS) xhr.dispatchEvent(new ProgressEvent(type));
  };
  for (const type of FINAL_EVENTS) {
    xhr.addEventListener(type, (event) => void intercept(event).catch(() => undefined), true);
  }
}

function xhrText({ response }: XMLHttpRequest): string {
  if (response instanceof ArrayBuffer) return new TextDecoder().decode(response);
  return typeof response === "string" ? response : JSON.stringify(response);
}

function setXhrBody(xhr: XMLHttpRequest, body: Bytes): void {
  const define = (name: string, value: unknown) =>
    Object.defineProperty(xhr, name, { value, configurable: true });
  if (xhr.responseType === "arraybuffer") define("response", body.slice().buffer);
  else if (xhr.responseType === "blob") define("response", new Blob([body]));
  else {
    const text = new TextDecoder().decode(body);
    define("response", xhr.responseType === "json" ? JSON.parse(text) : text);
    define("responseText", text);
  }
}
