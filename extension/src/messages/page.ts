import { catalogue } from "../shared/i18n";

/** The controls that appear inside a site's page. */
export const t = catalogue({
  checking: { ja: "確認しています…", en: "Checking…" },
  wouldHide: {
    ja: (n: number) => `このページで新たに ${n} 件が非表示になります`,
    en: (n: number) => `${n} more ${n === 1 ? "comment" : "comments"} on this page would go`,
  },
  thisVideo: { ja: "この動画", en: "This video" },
  hideShort: { ja: "非表示…", en: "Hide…" },
  confirm: { ja: "非表示にする", en: "Hide" },
  hid: { ja: "似たコメントを非表示にしました", en: "Similar comments are now hidden" },
  openList: { ja: "コメントを選んで非表示 (nicofilter)", en: "Choose a comment to hide (nicofilter)" },
  nearby: { ja: "再生位置の前後のコメント", en: "Comments around now" },
  latest: { ja: "最新のコメント", en: "Latest comments" },
  noneNearby: { ja: "このあたりにコメントはありません", en: "No comments here" },
  pick: { ja: "画面のコメントを選ぶ", en: "Pick a comment" },
  stopPicking: { ja: "選ぶのをやめる", en: "Stop picking" },
  needsReload: {
    ja: "画面への反映には再読み込みが必要です",
    en: "The player needs a reload to show this change",
  },
  reload: { ja: "今の位置で再読み込み", en: "Reload from here" },
});
