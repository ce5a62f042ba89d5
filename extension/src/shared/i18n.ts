export type Language = "ja" | "en";

export const language: Language = navigator.language.startsWith("ja") ? "ja" : "en";

/** Picks the viewer's language from `{key: {ja, en}}`. A message with arguments is a pair of functions. */
export function catalogue<T extends Record<string, Record<Language, unknown>>>(
  messages: T,
): { [K in keyof T]: T[K]["en"] & T[K]["ja"] } {
  const entries = Object.entries(messages).map(([key, message]) => [key, message[language]]);
  return Object.fromEntries(entries);
}
