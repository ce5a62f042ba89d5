const REMEMBERED = 100;

/**
 * Tells whether the viewer has just typed a text here, for the sites that don't mark one's own comments.
 * What was typed stays in this frame's memory.
 */
export function watchTyping(): (text: string) => boolean {
  let draft = "";
  let sent: string[] = [];
  const note = ({ target }: Event): void => {
    const isField =
      target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type === "text");
    if (isField) draft = target.value.trim();
    else if (target instanceof HTMLElement && target.isContentEditable) draft = target.innerText.trim();
  };
  const send = (): void => {
    if (draft) sent = [draft, ...sent.slice(0, REMEMBERED)];
    draft = "";
  };
  window.addEventListener("input", note, true);
  window.addEventListener("click", send, true);
  window.addEventListener("keydown", ({ key }) => key === "Enter" && send(), true);
  return (text) => sent.includes(text.trim());
}
