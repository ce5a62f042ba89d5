import { catalogue } from "../shared/i18n";

export const t = catalogue({
  options: { ja: "設定と履歴", en: "Settings" },
  filterOn: { ja: (site: string) => `${site}でフィルタを使う`, en: (site: string) => `Filter on ${site}` },
  allOff: {
    ja: "フィルタ全体が設定でオフになっています。",
    en: "The whole filter is switched off in the settings.",
  },
  foundNoComments: {
    ja: "このページでコメントが見つかりませんでした。サイトの仕様が変わった可能性があり、コメントはフィルタされていません。",
    en: "Found no comments on this page. The site may have changed, so nothing here is filtered.",
  },
  noAdapter: {
    ja: "このページは対象外です。対応サイトなら、設定でオンにしてからページを再読み込みしてください。",
    en: "Nothing to filter here. On a supported site, switch it on in the settings and reload the page.",
  },
  importNg: { ja: "ニコニコの NG 設定を取り込む", en: "Import my Niconico NG list" },
});
