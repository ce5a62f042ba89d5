import { type ComponentChild, render } from "preact";
import { language } from "../shared/i18n";
import base from "./base.css";
import overlay from "./overlay.css";

/** A place for our controls inside a page, which the page's scripts can neither read nor operate. */
export interface Island {
  host: HTMLElement;
  render(content: ComponentChild): void;
  remove(): void;
}

const INPUT_EVENTS = ["click", "dblclick", "keydown", "keyup", "keypress", "input", "change", "submit"];

/** `css` comes after the shared styles. The caller may move `host` anywhere. */
export function island(
  css = "",
  parent: ParentNode = document.fullscreenElement ?? document.documentElement,
): Island {
  const host = document.createElement("nicofilter-ui");
  const root = host.attachShadow({ mode: "closed" });
  for (const type of INPUT_EVENTS) {
    root.addEventListener(type, (event) => event.isTrusted || event.stopImmediatePropagation(), true);
    // A player would take Space or an arrow key for its own shortcut.
    root.addEventListener(type, (event) => event.stopPropagation());
  }
  parent.append(host);
  return {
    host,
    render: (content) =>
      render(
        <div class="nicofilter" lang={language}>
          <style>{base + overlay + css}</style>
          {content}
        </div>,
        root,
      ),
    remove() {
      render(null, root);
      host.remove();
    },
  };
}
