import { useState } from "preact/hooks";
import { KINDS, RULE_SCOPES, rules, t } from "../messages/options";
import { call } from "../shared/background";
import type { Rule, RuleKind } from "../shared/protocol";
import { SITES } from "../sites/registry";
import { Choice } from "../ui/controls";
import { siteName } from "../ui/settings";
import { Editor, Field } from "./parts";

export const TYPED_SCOPES = ["videos", "uploaders", "tags"] as const;
const EFFECTS = { hide: rules.hide, hide_author: rules.hide_author, allow: rules.allow };
const EXAMPLES: Record<RuleKind, string> = {
  word: "ネタバレ",
  regex: "^w{20,}$",
  author: "nvc:…",
  command: "big",
  score: "-4800",
};

export function effectOf(rule: Rule): keyof typeof EFFECTS {
  if (rule.allow) return "allow";
  return rule.hide_author ? "hide_author" : "hide";
}

export function RuleEditor({ rule, onClose }: { rule: Rule; onClose(): void }) {
  const [kind, setKind] = useState(rule.kind);
  const [effect, setEffect] = useState(effectOf(rule));
  // A site that this version does not know stays listed: dropping it could widen the rule.
  const sites = [...new Set([...SITES.map(({ id }) => id), ...(rule.sites ?? [])])];
  const isLimited = [rule.sites, ...TYPED_SCOPES.map((scope) => rule[scope])].some((list) => list?.length);

  const save = (field: (name: string) => string) => {
    const entries = (scope: (typeof TYPED_SCOPES)[number]) =>
      field(scope) === rule[scope]?.join(", ")
        ? rule[scope] // untouched, so an entry that holds a comma stays whole
        : field(scope)
            .split(/[,，、]/)
            .map((entry) => entry.trim())
            .filter(Boolean);
    const edited: Rule = {
      ...rule,
      kind,
      pattern: field("pattern"),
      allow: effect === "allow",
      hide_author: effect === "hide_author",
      sites: sites.filter((site) => field(`site-${site}`)),
      ...Object.fromEntries(TYPED_SCOPES.map((scope) => [scope, entries(scope)])),
    };
    return call("save_rule", { rule: edited });
  };

  return (
    <Editor title={rule.id === undefined ? rules.add : t.edit} save={save} onClose={onClose}>
      <Choice legend={rules.kind} options={KINDS} value={kind} onChange={setKind} />
      <Field label={rules.pattern}>
        <input
          name="pattern"
          defaultValue={rule.pattern}
          placeholder={EXAMPLES[kind]}
          autocomplete="off"
          autofocus
          required
        />
      </Field>
      <Choice legend={rules.effect} options={EFFECTS} value={effect} onChange={setEffect} />
      <details open={isLimited || undefined}>
        <summary>{rules.limit}</summary>
        <div class="stack">
          <div class="row wrap" role="group" aria-label={RULE_SCOPES.sites}>
            {sites.map((site) => (
              <label key={site}>
                <input type="checkbox" name={`site-${site}`} defaultChecked={rule.sites?.includes(site)} />{" "}
                {siteName(site)}
              </label>
            ))}
          </div>
          {TYPED_SCOPES.map((scope) => (
            <Field key={scope} label={RULE_SCOPES[scope]}>
              <input name={scope} defaultValue={rule[scope]?.join(", ")} />
            </Field>
          ))}
          <p class="muted">{rules.limitHint}</p>
        </div>
      </details>
    </Editor>
  );
}
