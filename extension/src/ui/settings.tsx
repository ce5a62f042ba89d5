/** The daemon's settings, and the controls for them that the popup and the options page share. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { review } from "../messages/review";
import { call } from "../shared/background";
import { language } from "../shared/i18n";
import type { Settings, SiteId, SiteSettings } from "../shared/protocol";
import { SITES } from "../sites/registry";
import { Choice } from "./controls";
import { useAction } from "./hooks";
import { useCall } from "./page";

export const DIALS = ["toxicity", "off_topic"] as const;
const LEVELS = { 0: review.off, 1: "1", 2: "2", 3: "3", 4: "4", 5: "5" };

export interface SettingsHandle {
  settings: Settings;
  change(set: Partial<Settings>): void;
  error: unknown;
}

/** A change shows at once, and goes back if the daemon refuses it. */
export function useSettings(): SettingsHandle | undefined {
  const saved = useCall("settings", {}).value?.settings;
  const [draft, setDraft] = useState<Settings>();
  const { run, busy, error } = useAction();
  useEffect(() => void (busy || setDraft(undefined)), [saved, error]);
  const settings = draft ?? saved;
  if (!settings) return undefined;
  const change = (set: Partial<Settings>): void => {
    setDraft({ ...settings, ...set, sites: { ...settings.sites, ...set.sites } });
    void run(() => call("settings", { set }));
  };
  return { settings, change, error };
}

/** The change that gives one site these values, or all sites if none is named. */
export function forSite(
  settings: Settings,
  site: SiteId | undefined,
  values: SiteSettings,
): Partial<Settings> {
  return site ? { sites: { [site]: { ...settings.sites[site], ...values } } } : (values as Partial<Settings>);
}

export function levelOf(settings: Settings, site: SiteId | undefined, dial: (typeof DIALS)[number]): number {
  return (site && settings.sites[site]?.[dial]) ?? settings[dial];
}

export function siteName(id: string): string {
  return SITES.find((site) => site.id === id)?.name[language] ?? id;
}

export function Dials({ handle: { settings, change }, site }: { handle: SettingsHandle; site?: SiteId }) {
  return DIALS.map((dial) => (
    <Choice<number>
      key={dial}
      legend={review[dial]}
      options={LEVELS}
      value={levelOf(settings, site, dial)}
      onChange={(level) => change(forSite(settings, site, { [dial]: level }))}
    />
  ));
}

interface SwitchProps {
  checked: boolean;
  onChange(checked: boolean): void;
  /** For a switch that has no text beside it. */
  label?: string;
  children?: ComponentChildren;
}

export function Switch({ checked, onChange, label, children }: SwitchProps) {
  return (
    <label class="switch">
      {children && <span class="grow">{children}</span>}
      <input
        type="checkbox"
        role="switch"
        aria-label={label}
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    </label>
  );
}
