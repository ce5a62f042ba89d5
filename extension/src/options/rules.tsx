import { useState } from "preact/hooks";
import { KINDS, RULE_SCOPES, rules, t } from "../messages/options";
import { call } from "../shared/background";
import type { Imported, Rule, Search } from "../shared/protocol";
import { Failure, Quote, Tag } from "../ui/controls";
import { ImportOutcome } from "../ui/hides";
import { useAction } from "../ui/hooks";
import { useCall } from "../ui/page";
import { siteName, Switch } from "../ui/settings";
import { FileButton, SearchableList } from "./parts";
import { effectOf, RuleEditor, TYPED_SCOPES } from "./rule-editor";

function useRules(search: Search) {
  const loaded = useCall("rules", search);
  return { ...loaded, value: loaded.value?.rules };
}

export function Rules() {
  const [editing, setEditing] = useState<Rule>();
  const [imported, setImported] = useState<Imported>();
  const { run, error } = useAction();
  const importFile = async (file: File): Promise<void> => {
    setImported(undefined);
    setImported(await call("import_rules", { text: await file.text() }));
  };
  return (
    <>
      <p class="muted">{rules.about}</p>
      <Failure error={error} />
      {imported && (
        <div class="card">
          <ImportOutcome {...imported} />
        </div>
      )}
      <SearchableList
        useRows={useRules}
        empty={rules.empty}
        rows={(found) =>
          found.map((rule) => <Row key={rule.id} rule={rule} onEdit={() => setEditing(rule)} />)
        }
      >
        <FileButton label={rules.importFile} onFile={(file) => run(() => importFile(file))} />
        <button class="primary" onClick={() => setEditing({ kind: "word", pattern: "" })}>
          {rules.add}
        </button>
      </SearchableList>
      {editing && <RuleEditor rule={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}

function Row({ rule, onEdit }: { rule: Rule & { id: number }; onEdit(): void }) {
  const { run, busy, error } = useAction();
  const notes = [
    rules[effectOf(rule)],
    rule.sites?.map(siteName).join(", "),
    ...TYPED_SCOPES.map((scope) => rule[scope]?.length && `${RULE_SCOPES[scope]}: ${rule[scope].join(", ")}`),
  ];
  return (
    <li>
      <Tag colour={rule.allow ? "similar" : "rule"}>{KINDS[rule.kind]}</Tag>
      <Quote text={rule.pattern}>
        <p class="muted comment">{notes.filter(Boolean).join(" · ")}</p>
        <Failure error={error} />
      </Quote>
      <button class="quiet" onClick={onEdit}>
        {t.edit}
      </button>
      <button class="quiet" disabled={busy} onClick={() => run(() => call("delete_rule", { rule: rule.id }))}>
        {t.remove}
      </button>
      <Switch
        label={rules.enabled(rule.pattern)}
        checked={rule.enabled !== false}
        onChange={(enabled) => run(() => call("save_rule", { rule: { ...rule, enabled } }))}
      />
    </li>
  );
}
