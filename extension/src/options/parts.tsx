/** Pieces that several sections share. */

import type { ComponentChild, ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { common } from "../messages/common";
import { t } from "../messages/options";
import { review } from "../messages/review";
import type { Search } from "../shared/protocol";
import { Failure, Form } from "../ui/controls";
import { type Loaded, useAction, useModal } from "../ui/hooks";
import { MoreButton, usePaging } from "../ui/paging";

interface ListProps<T> {
  /** A hook that loads the rows that match. */
  useRows(search: Search): Loaded<T[]>;
  rows(items: T[]): ComponentChild[];
  empty: string;
  /** Buttons beside the search box. */
  children?: ComponentChildren;
}

export function SearchableList<T>({ useRows, rows, empty, children }: ListProps<T>) {
  const [query, setQuery] = useState("");
  const paging = usePaging();
  const { value, error } = useRows({ query, limit: paging.limit + 1 });
  return (
    <section class="card stack">
      <div class="row wrap">
        <input
          class="grow"
          type="search"
          aria-label={t.search}
          placeholder={t.search}
          maxLength={100}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        {children}
      </div>
      <Failure error={error} />
      {value?.length === 0 && <p class="empty">{query ? t.noMatch : empty}</p>}
      <ul class="rows">
        {rows(value?.slice(0, paging.limit) ?? [])}
        <MoreButton paging={paging} found={value?.length ?? 0} />
      </ul>
    </section>
  );
}

export function FileButton({ label, onFile }: { label: string; onFile(file: File): void }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button onClick={() => input.current?.click()}>{label}</button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          currentTarget.value = ""; // so that the same file can be chosen again
          if (file) onFile(file);
        }}
      />
    </>
  );
}

interface EditorProps {
  title: string;
  /** Saves the form. The editor closes if this succeeds, and shows the reason if not. */
  save(field: (name: string) => string): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** A form in a modal dialog, which gives the focus back to the button that opened it. */
export function Editor({ title, save, onClose, children }: EditorProps) {
  const dialog = useModal();
  const { run, busy, error } = useAction();
  const close = () => dialog.current?.close();
  return (
    <dialog ref={dialog} class="card" aria-label={title} onClose={onClose}>
      <Form class="stack" onSubmit={(field) => run(() => save(field).then(close))}>
        <h2>{title}</h2>
        {children}
        <Failure error={error} />
        <footer class="row">
          <button type="button" onClick={close}>
            {common.cancel}
          </button>
          <button class="primary" disabled={busy}>
            {review.save}
          </button>
        </footer>
      </Form>
    </dialog>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <label class="field">
      <span class="muted">{label}</span>
      {children}
    </label>
  );
}
