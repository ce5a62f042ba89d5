import { useState } from "preact/hooks";
import { strength } from "../messages/options";
import { review } from "../messages/review";
import type { SiteId } from "../shared/protocol";
import { SITES } from "../sites/registry";
import { Failure } from "../ui/controls";
import { DIALS, Dials, forSite, type SettingsHandle, siteName, Switch, useSettings } from "../ui/settings";
import { Preview } from "./preview";

export function Strength() {
  const handle = useSettings();
  const [site, setSite] = useState<SiteId>();
  if (!handle) return null;
  const { settings, change, error } = handle;
  const hasOwn = (id: SiteId) => DIALS.some((dial) => typeof settings.sites[id]?.[dial] === "number");
  const excepted = SITES.filter(({ id }) => hasOwn(id)).map(({ id }) => siteName(id));
  return (
    <>
      <section class="card stack">
        <div class="row">
          <label class="row grow">
            {strength.appliesTo}
            <select
              value={site ?? ""}
              onChange={(event) => setSite((event.currentTarget.value as SiteId) || undefined)}
            >
              <option value="">{strength.allSites}</option>
              {SITES.map(({ id }) => (
                <option key={id} value={id}>
                  {siteName(id)}
                </option>
              ))}
            </select>
          </label>
          {site && hasOwn(site) && (
            <button
              class="quiet"
              onClick={() => change(forSite(settings, site, { toxicity: null, off_topic: null }))}
            >
              {strength.reset}
            </button>
          )}
        </div>
        <Dials handle={handle} site={site} />
        {!site && excepted.length > 0 && <p class="muted">{strength.excepted(excepted.join(", "))}</p>}
        <Failure error={error} />
      </section>
      <Preview site={site} settings={settings} />
      <MoreSettings {...handle} />
    </>
  );
}

function MoreSettings({ settings, change }: SettingsHandle) {
  const { spare_likes, coverage } = settings;
  return (
    <section class="card stack">
      <h2>{strength.more}</h2>
      {(["thin_floods", "hide_easy"] as const).map((name) => (
        <Switch key={name} checked={settings[name]} onChange={(checked) => change({ [name]: checked })}>
          {strength[name]}
        </Switch>
      ))}
      <Amount
        label={strength.spare_likes}
        value={spare_likes}
        onChange={(count) => change({ spare_likes: count })}
      />
      <Amount
        label={strength.coverage}
        max={100}
        value={coverage && Math.round(coverage * 100)}
        onChange={(percent) => change({ coverage: percent && percent / 100 })}
      />
    </section>
  );
}

interface AmountProps {
  label: string;
  value: number | null;
  max?: number;
  onChange(value: number | null): void;
}

/** A whole number, which switches its setting off when left empty. */
function Amount({ label, value, max, onChange }: AmountProps) {
  return (
    <label class="row">
      <span class="grow">{label}</span>
      <input
        type="number"
        min={1}
        max={max}
        defaultValue={value ?? ""}
        placeholder={review.off}
        onChange={({ currentTarget: input }) =>
          input.reportValidity() && onChange(input.valueAsNumber || null)
        }
      />
    </label>
  );
}
