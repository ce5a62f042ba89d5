import { catalogue } from "../shared/i18n";

/** The words that the popup and the options page share. */
export const review = catalogue({
  code: { ja: "ペアリングコード", en: "Pairing code" },
  pair: { ja: "ペアリング", en: "Pair" },
  port: { ja: "ポート", en: "Port" },
  otherPort: { ja: "別のポートを使う", en: "Use another port" },
  save: { ja: "保存", en: "Save" },
  off: { ja: "オフ", en: "Off" },
  toxicity: { ja: "不快なコメントを隠す強さ", en: "Strength against toxic comments" },
  off_topic: { ja: "無関係なコメントを隠す強さ", en: "Strength against off-topic comments" },
  summary: {
    ja: (hidden: number, total: number) =>
      `${total.toLocaleString()} 件中 ${hidden.toLocaleString()} 件を非表示`,
    en: (hidden: number, total: number) =>
      `${hidden.toLocaleString()} of ${total.toLocaleString()} comments hidden`,
  },
  keepHint: { ja: "このコメントを今後も表示します", en: "Show this comment from now on" },
  kept: { ja: "表示中", en: "Kept" },
  more: { ja: "もっと見る", en: "Show more" },
  undoClick: { ja: "この指定を取り消す", en: "Undo the click" },
  similarTo: {
    ja: (text: string, date: string) => `${date}に非表示にした「${text}」に類似`,
    en: (text: string, date: string) => `similar to 「${text}」, which you hid on ${date}`,
  },
  matchesRule: {
    ja: (pattern: string) => `ルール「${pattern}」に一致`,
    en: (pattern: string) => `matches your rule 「${pattern}」`,
  },
  authorOfMatch: {
    ja: (pattern: string) => `ルール「${pattern}」で非表示にしたユーザー`,
    en: (pattern: string) => `by an author hidden by your rule 「${pattern}」`,
  },
  imported: {
    ja: (n: number) => `${n} 件のルールを取り込みました`,
    en: (n: number) => `Imported ${n} ${n === 1 ? "rule" : "rules"}`,
  },
  skipped: {
    ja: (n: number) => `取り込めなかった項目 (${n})`,
    en: (n: number) => `Could not be carried over (${n})`,
  },
});
