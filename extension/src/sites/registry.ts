/** The supported sites. The manifests, the build and the options page all follow this list. */

import type { SiteId } from "../shared/protocol";

export interface Site {
  /** Also the adapter's file name. The adapter exports `content()`, which runs in the isolated world. */
  id: SiteId;
  name: { ja: string; en: string };
  matches: string[];
  /** The adapter also exports `main()`, which runs in the page's own world, to see its requests. */
  main?: boolean;
  /** The adapter hides elements through src/replies, which needs its style sheet. */
  replies?: boolean;
  allFrames?: boolean;
  /** Granted at install. Every other site waits until the viewer switches it on. */
  builtIn?: boolean;
}

export const SITES: Site[] = [
  {
    id: "niconico",
    name: { ja: "ニコニコ動画", en: "Niconico" },
    matches: ["https://www.nicovideo.jp/*"],
    main: true,
    builtIn: true,
  },
  {
    id: "nicolive",
    name: { ja: "ニコニコ生放送", en: "Niconico Live" },
    matches: ["https://live.nicovideo.jp/*"],
    main: true,
    replies: true,
  },
  { id: "x", name: { ja: "X", en: "X" }, matches: ["https://x.com/*"], main: true, replies: true },
  {
    id: "yahoo",
    name: { ja: "Yahoo!ニュース", en: "Yahoo! News Japan" },
    matches: ["https://news.yahoo.co.jp/*"],
    replies: true,
  },
  {
    id: "youtube",
    name: { ja: "YouTube", en: "YouTube" },
    matches: ["https://www.youtube.com/*"],
    main: true,
    replies: true,
    allFrames: true,
  },
  {
    id: "bluesky",
    name: { ja: "Bluesky", en: "Bluesky" },
    matches: ["https://bsky.app/*"],
    main: true,
    replies: true,
  },
  {
    id: "bilibili",
    name: { ja: "Bilibili", en: "Bilibili" },
    matches: ["https://www.bilibili.com/*"],
    main: true,
    replies: true,
  },
];

export function scriptsOf(site: Site): chrome.scripting.RegisteredContentScript[] {
  return (site.main ? ["content", "main"] : ["content"]).map((part) => ({
    id: `${site.id}.${part}`,
    js: [`sites/${site.id}.${part}.js`],
    ...(site.replies && part === "content" && { css: ["replies.css"] }),
    matches: site.matches,
    world: part === "main" ? "MAIN" : "ISOLATED",
    runAt: "document_start",
    allFrames: site.allFrames ?? false,
  }));
}
