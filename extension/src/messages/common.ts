import { catalogue } from "../shared/i18n";

export const REASONS = catalogue({
  toxic: { ja: "不快", en: "Toxic" },
  off_topic: { ja: "無関係", en: "Off-topic" },
  similar: { ja: "類似", en: "Similar" },
  author: { ja: "投稿者", en: "Author" },
  rule: { ja: "ルール", en: "Rule" },
  flood: { ja: "連投", en: "Flood" },
});

export const WIDTHS = catalogue({
  narrow: { ja: "せまく", en: "Narrower" },
  normal: { ja: "ふつう", en: "Normal" },
  wide: { ja: "ひろく", en: "Wider" },
});

export const SCOPES = catalogue({
  page: { ja: "このページ", en: "This page" },
  site: { ja: "このサイト", en: "This site" },
  everywhere: { ja: "どこでも", en: "Everywhere" },
});

export const common = catalogue({
  hideSimilar: { ja: "似たコメントを非表示", en: "Hide similar" },
  keep: { ja: "今後も表示", en: "Keep" },
  undo: { ja: "元に戻す", en: "Undo" },
  cancel: { ja: "キャンセル", en: "Cancel" },
  close: { ja: "閉じる", en: "Close" },
  width: { ja: "似ている度合い", en: "How similar" },
  scope: { ja: "適用する場所", en: "Where" },
  times: { ja: (n: number) => `×${n}`, en: (n: number) => `×${n}` },
});
