import { catalogue } from "../shared/i18n";

export const REASONS = catalogue({
  toxic: { ja: "不快", en: "Toxic" },
  off_topic: { ja: "無関係", en: "Off-topic" },
  similar: { ja: "類似", en: "Similar" },
  author: { ja: "ユーザー", en: "Author" },
  rule: { ja: "ルール", en: "Rule" },
  flood: { ja: "連投", en: "Flood" },
});

export const WIDTHS = catalogue({
  narrow: { ja: "狭く", en: "Narrower" },
  normal: { ja: "標準", en: "Normal" },
  wide: { ja: "広く", en: "Wider" },
});

export const SCOPES = catalogue({
  page: { ja: "このページ", en: "This page" },
  site: { ja: "このサイト", en: "This site" },
  everywhere: { ja: "すべてのサイト", en: "Everywhere" },
});

export const common = catalogue({
  hideSimilar: { ja: "似たコメントを非表示", en: "Hide similar" },
  keep: { ja: "今後も表示", en: "Keep" },
  undo: { ja: "元に戻す", en: "Undo" },
  cancel: { ja: "キャンセル", en: "Cancel" },
  close: { ja: "閉じる", en: "Close" },
  width: { ja: "対象の範囲", en: "How similar" },
  scope: { ja: "適用先", en: "Where" },
  times: { ja: (n: number) => `×${n}`, en: (n: number) => `×${n}` },
});
