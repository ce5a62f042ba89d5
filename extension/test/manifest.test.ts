import { expect, test } from "vitest";
import { BROWSERS, manifest } from "../build/manifest";

test.each(BROWSERS)("on %s, only Niconico and the daemon are asked for at install", (browser) => {
  expect(manifest(browser)).toMatchObject({
    permissions: ["storage", "scripting"],
    host_permissions: ["http://127.0.0.1/*", "https://www.nicovideo.jp/*"],
  });
  expect(manifest(browser)).not.toHaveProperty("externally_connectable");
  expect(manifest(browser)).not.toHaveProperty("web_accessible_resources");
});
