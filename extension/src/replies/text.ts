/** The text that an element shows, with its emoji images. Unlike `innerText`, it costs no layout. */
export function textOf(node: Node | null | undefined): string {
  if (node instanceof HTMLImageElement) return node.alt;
  if (node instanceof HTMLBRElement) return "\n";
  if (node instanceof Text) return node.data;
  return !node || node instanceof HTMLButtonElement ? "" : [...node.childNodes].map(textOf).join("");
}

const UNITS: Record<string, number> = { k: 1e3, m: 1e6, 万: 1e4 };

/** A count as sites print it: "1,272", "22K", "1.5万". */
export function countIn(text: string | undefined): number | undefined {
  const [, digits, unit = ""] = /(\d+(?:\.\d+)?)\s?([km万])?/i.exec(text?.replaceAll(",", "") ?? "") ?? [];
  const count = Math.round(Number(digits) * (UNITS[unit.toLowerCase()] ?? 1));
  return Number.isSafeInteger(count) ? count : undefined;
}
