import { useState } from "preact/hooks";
import { sites } from "../messages/options";
import { type Site, SITES } from "../sites/registry";
import { Failure } from "../ui/controls";
import { useLoad } from "../ui/hooks";
import { forSite, type SettingsHandle, siteName, Switch, useSettings } from "../ui/settings";

export function Sites() {
  const handle = useSettings();
  if (!handle) return null;
  return (
    <>
      <p class="muted">{sites.about}</p>
      <section class="card">
        <Switch checked={handle.settings.enabled} onChange={(enabled) => handle.change({ enabled })}>
          <b>{sites.enabled}</b>
        </Switch>
      </section>
      <Failure error={handle.error} />
      <ul class="card rows">
        {SITES.map((site) => (
          <SiteSwitch key={site.id} site={site} handle={handle} />
        ))}
      </ul>
      <BlueskyFollows />
    </>
  );
}

/** A site is on when the browser lets us in, and the daemon's settings have it enabled. */
function SiteSwitch({ site, handle: { settings, change } }: { site: Site; handle: SettingsHandle }) {
  const [asked, setAsked] = useState(0);
  const access = { origins: site.matches };
  const isGranted = useLoad(() => chrome.permissions.contains(access), [asked]).value ?? false;
  const toggle = async (enabled: boolean): Promise<void> => {
    // The request must come first, while the click still counts as the viewer's gesture.
    if (!enabled || (await chrome.permissions.request(access)))
      change(forSite(settings, site.id, { enabled }));
    setAsked(asked + 1);
  };
  return (
    <li>
      <Switch checked={isGranted && settings.sites[site.id]?.enabled !== false} onChange={toggle}>
        {siteName(site.id)}
        <span class="muted note">{site.matches.map((match) => match.split("/")[2]).join(", ")}</span>
      </Switch>
    </li>
  );
}

function BlueskyFollows() {
  const [choice, setChoice] = useState<boolean>();
  const stored = useLoad(() => chrome.storage.local.get("blueskyFollows"), []).value;
  const choose = (blueskyFollows: boolean): void => {
    setChoice(blueskyFollows);
    void chrome.storage.local.set({ blueskyFollows });
    if (!blueskyFollows) void chrome.storage.local.remove("blueskyFetched");
  };
  return (
    <section class="card">
      <Switch checked={choice ?? stored?.blueskyFollows === true} onChange={choose}>
        {sites.blueskyFollows}
        <span class="muted note">{sites.blueskyWarning}</span>
      </Switch>
    </section>
  );
}
