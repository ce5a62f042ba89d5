import { version } from "../package.json";
import { SITES, scriptsOf } from "../src/sites/registry";

export const BROWSERS = ["chromium", "firefox"] as const;
export type Browser = (typeof BROWSERS)[number];

export const LOCALES = {
  en: "Hides toxic and off-topic comments, by your own standard and on your own machine.",
  ja: "不快なコメントや無関係なコメントを、あなたの基準で、あなたのパソコンの中だけで非表示にします。",
};

const SPECIFIC = {
  chromium: { minimum_chrome_version: "120", background: { service_worker: "background.js" } },
  firefox: {
    background: { scripts: ["background.js"] },
    browser_specific_settings: {
      gecko: {
        id: "nicofilter@nicofilter.invalid",
        strict_min_version: "140.0",
        data_collection_permissions: { required: ["none"] },
      },
    },
  },
};

export function manifest(browser: Browser): object {
  const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`]));
  const builtIn = SITES.filter((site) => site.builtIn);
  const optional = SITES.filter((site) => !site.builtIn);
  return {
    manifest_version: 3,
    name: "nicofilter",
    version,
    description: "__MSG_description__",
    default_locale: "en",
    icons,
    action: { default_popup: "popup.html", default_icon: icons },
    options_ui: { page: "options.html", open_in_tab: true },
    permissions: ["storage", "scripting"],
    host_permissions: ["http://127.0.0.1/*", ...builtIn.flatMap((site) => site.matches)],
    optional_host_permissions: optional.flatMap((site) => site.matches),
    content_scripts: builtIn.flatMap(scriptsOf).map(({ js, matches, world, runAt, allFrames }) => ({
      js,
      matches,
      world,
      run_at: runAt,
      all_frames: allFrames,
    })),
    // Firefox's default policy would turn ws://127.0.0.1 into wss://.
    content_security_policy: { extension_pages: "script-src 'self'; object-src 'self'" },
    ...SPECIFIC[browser],
  };
}
