import { useEffect, useState } from "preact/hooks";
import { SECTION_NAMES, t } from "../messages/options";
import { StatusLight, Trouble, useStatus } from "../ui/connection";
import { renderPage } from "../ui/page";
import { Clicks } from "./clicks";
import { Data } from "./data";
import { History } from "./history";
import css from "./options.css";
import { Rules } from "./rules";
import { Sites } from "./sites";
import { Strength } from "./strength";

const SECTIONS = {
  history: History,
  clicks: Clicks,
  rules: Rules,
  strength: Strength,
  sites: Sites,
  data: Data,
};
type Section = keyof typeof SECTIONS;
const NAMES = Object.keys(SECTIONS) as Section[];

const addressed = (): Section => NAMES.find((name) => location.hash === `#${name}`) ?? "history";

function Options() {
  const status = useStatus();
  const [section, setSection] = useState(addressed);
  useEffect(() => window.addEventListener("hashchange", () => setSection(addressed())), []);
  const Content = SECTIONS[section];
  const isReady = status?.state === "ready";
  return (
    <div class="layout">
      <aside class="stack">
        <header class="row">
          <img src="icons/128.png" alt="" />
          <div>
            <b>nicofilter</b>
            {isReady && <StatusLight state="ready" />}
          </div>
        </header>
        {isReady && (
          <nav aria-label={t.sections}>
            {NAMES.map((name) => (
              <a key={name} href={`#${name}`} aria-current={name === section ? "page" : undefined}>
                {SECTION_NAMES[name]}
              </a>
            ))}
          </nav>
        )}
      </aside>
      <main class="stack">
        {status && <Trouble status={status} />}
        {isReady && <h1>{SECTION_NAMES[section]}</h1>}
        {isReady && <Content />}
      </main>
    </div>
  );
}

renderPage(css, <Options />);
