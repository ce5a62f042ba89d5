import { coalesced } from "../shared/time";
import { SITES, scriptsOf } from "../sites/registry";

/** Runs the adapters of exactly those optional sites that the viewer has granted. */
export const registerSites = coalesced(async () => {
  const registered = (await chrome.scripting.getRegisteredContentScripts()).map(({ id }) => id);
  const wanted = [];
  for (const site of SITES) {
    if (site.builtIn || !(await chrome.permissions.contains({ origins: site.matches }))) continue;
    wanted.push(...scriptsOf(site));
  }
  const ids = wanted.map(({ id }) => id);
  const stale = registered.filter((id) => !ids.includes(id));
  const missing = wanted.filter(({ id }) => !registered.includes(id));
  if (stale.length) await chrome.scripting.unregisterContentScripts({ ids: stale });
  if (missing.length) await chrome.scripting.registerContentScripts(missing);
});
