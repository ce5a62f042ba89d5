/** The supported sites. The manifests, the build and the options page all follow this list. */

import type { SiteId } from "../shared/protocol";

export interface Site {
  /** Also the adapter's file name. The adapter exports `content()`, which runs in the isolated world. */
  id: SiteId;
  name: { ja: string; en: string };
  matches: string[];
  /** The adapter also exports `main()`, which runs in the page's own world, to see its requests. */
  main?: boolean;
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
];

export function scriptsOf(site: Site): chrome.scripting.RegisteredContentScript[] {
  return (site.main ? ["content", "main"] : ["content"]).map((part) => ({
    id: `${site.id}.${part}`,
    js: [`sites/${site.id}.${part}.js`],
    matches: site.matches,
    world: part === "main" ? "MAIN" : "ISOLATED",
    runAt: "document_start",
    allFrames: site.allFrames ?? false,
  }));
}
