import { useState } from "preact/hooks";
import { common, SCOPES, WIDTHS } from "../messages/common";
import { clicks, t } from "../messages/options";
import { call } from "../shared/background";
import type { Click, Search } from "../shared/protocol";
import { Choice, Failure, Quote, Tag } from "../ui/controls";
import { formatDay } from "../ui/hides";
import { useAction } from "../ui/hooks";
import { useCall } from "../ui/page";
import { Editor, Field, SearchableList } from "./parts";

function useClicks(search: Search) {
  const loaded = useCall("clicks", search);
  return { ...loaded, value: loaded.value?.clicks };
}

export function Clicks() {
  return (
    <>
      <p class="muted">{clicks.about}</p>
      <SearchableList
        useRows={useClicks}
        empty={clicks.empty}
        rows={(found) => found.map((click) => <Row key={click.id} click={click} />)}
      />
    </>
  );
}

function Row({ click }: { click: Click }) {
  const [isEditing, setEditing] = useState(false);
  const { run, busy, error } = useAction();
  const notes = [formatDay(click.created), WIDTHS[click.width], SCOPES[click.scope], click.title];
  return (
    <li>
      <Tag colour={click.action === "keep" ? "rule" : "similar"}>{clicks[click.action]}</Tag>
      <Quote text={click.text}>
        <p class="muted comment">{notes.filter(Boolean).join(" · ")}</p>
        <Failure error={error} />
      </Quote>
      <button class="quiet" onClick={() => setEditing(true)}>
        {t.edit}
      </button>
      <button class="quiet" disabled={busy} onClick={() => run(() => call("undo", { click: click.id }))}>
        {common.undo}
      </button>
      {isEditing && <ClickEditor click={click} onClose={() => setEditing(false)} />}
    </li>
  );
}

function ClickEditor({ click, onClose }: { click: Click; onClose(): void }) {
  const [width, setWidth] = useState(click.width);
  const [scope, setScope] = useState(click.scope);
  return (
    <Editor
      title={t.edit}
      onClose={onClose}
      save={(field) => call("edit_click", { click: click.id, text: field("text"), width, scope })}
    >
      <Field label={clicks.text}>
        <textarea name="text" defaultValue={click.text} required />
      </Field>
      <Choice legend={common.width} options={WIDTHS} value={width} onChange={setWidth} />
      {click.site && <Choice legend={common.scope} options={SCOPES} value={scope} onChange={setScope} />}
    </Editor>
  );
}
