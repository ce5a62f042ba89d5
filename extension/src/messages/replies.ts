import { catalogue } from "../shared/i18n";

/** What stands in place of a hidden reply. */
export const t = catalogue({
  hidden: { ja: (reason: string) => `非表示: ${reason}`, en: (reason: string) => `Hidden: ${reason}` },
  show: { ja: "表示", en: "Show" },
  kept: { ja: "このコメントは今後も表示します", en: "This comment will stay" },
});
