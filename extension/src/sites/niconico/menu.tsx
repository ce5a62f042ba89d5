import type { Frame } from "../../content/frame";
import { common } from "../../messages/common";
import { hear, tell } from "../../shared/relay";
import { hideSimilar } from "../../ui/hide-similar";
import { type Island, island } from "../../ui/shadow";
import { MENU_BUTTONS } from "./player";

/** Adds "hide similar" to the menu that the site opens on a row of its comment list. */
export function mountMenuItem(frame: Frame): void {
  let item: Island | undefined;
  let commentId = "";
  hear("menu", (id) => (commentId = id));

  const commentInMenu = () => {
    tell("menu?", "");
    return frame.session?.comments.get(commentId);
  };
  const open = (): void => {
    const comment = commentInMenu();
    if (frame.session && comment) hideSimilar(frame.session, comment);
  };

  new MutationObserver(() => {
    if (item?.host.isConnected || !frame.enabled || !frame.session) return;
    const buttons = document.querySelector(MENU_BUTTONS);
    if (!buttons || !commentInMenu()) return;
    item?.remove();
    item = island("button{margin:4px 0}", buttons);
    item.render(<button onClick={open}>{common.hideSimilar}</button>);
  }).observe(document, { childList: true, subtree: true });
}
