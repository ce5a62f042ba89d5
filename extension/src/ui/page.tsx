/** What the popup and the options page have in common. */

import { type ComponentChild, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call, type Calls, type Fields, onChanged, type Reply } from "../shared/background";
import { language } from "../shared/i18n";
import base from "./base.css";
import { type Loaded, useLoad } from "./hooks";
import common from "./page.css";

export function renderPage(css: string, content: ComponentChild): void {
  document.documentElement.lang = language;
  render(
    <>
      <style>{base + common + css}</style>
      {content}
    </>,
    document.body,
  );
}

/** Counts the changes to the connection and to what the viewer taught, whoever made them. */
export function useRevision(): number {
  const [revision, setRevision] = useState(0);
  useEffect(() => onChanged(() => setRevision((count) => count + 1)), []);
  return revision;
}

/** The reply to a request, kept up to date. */
export function useCall<K extends keyof Calls>(type: K, fields: Fields<K>): Loaded<Reply<K>> {
  return useLoad(() => call(type, fields), [useRevision(), JSON.stringify(fields)]);
}
