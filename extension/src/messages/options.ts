import { catalogue } from "../shared/i18n";

export const SECTION_NAMES = catalogue({
  history: { ja: "非表示の履歴", en: "What was hidden" },
  clicks: { ja: "指定したコメント", en: "Clicks" },
  rules: { ja: "ルール", en: "Rules" },
  strength: { ja: "強さ", en: "Strength" },
  sites: { ja: "サイト", en: "Sites" },
  data: { ja: "ブラウザとデータ", en: "Browsers and data" },
});

export const t = catalogue({
  sections: { ja: "設定の項目", en: "Sections" },
  search: { ja: "検索", en: "Search" },
  noMatch: { ja: "見つかりませんでした", en: "Nothing matches" },
  edit: { ja: "編集", en: "Edit" },
  remove: { ja: "削除", en: "Delete" },
});

export const history = catalogue({
  chart: { ja: "過去 30 日間", en: "The last 30 days" },
  total: {
    ja: (n: number) => `${n.toLocaleString()} 件を非表示`,
    en: (n: number) => `${n.toLocaleString()} hidden`,
  },
  about: {
    ja: "履歴は 30 日間保存されます。プライベートウィンドウの分は残りません。",
    en: "Hides are kept for 30 days. Private windows leave none.",
  },
  empty: { ja: "まだ何も非表示にしていません", en: "Nothing has been hidden yet" },
});

export const clicks = catalogue({
  about: {
    ja: "「似たコメントを非表示」と「今後も表示」で教えた内容です。同じ種類のコメントをいくつか指定すると、その種類全体に広がります。",
    en: "What you taught with “Hide similar” and “Keep”. Several clicks on one kind of comment widen to the whole kind.",
  },
  empty: { ja: "指定したコメントはまだありません", en: "No clicks yet" },
  hide_similar: { ja: "非表示", en: "Hide" },
  keep: { ja: "表示", en: "Keep" },
  text: { ja: "コメント", en: "Comment" },
});

export const KINDS = catalogue({
  word: { ja: "ワード", en: "Word" },
  regex: { ja: "正規表現", en: "Regex" },
  author: { ja: "ユーザー ID", en: "Author id" },
  command: { ja: "コマンド", en: "Command" },
  score: { ja: "共有 NG スコア", en: "Shared NG score" },
});

export const RULE_SCOPES = catalogue({
  sites: { ja: "サイト", en: "Sites" },
  videos: { ja: "動画 ID", en: "Video ids" },
  uploaders: { ja: "動画の投稿者 ID", en: "Uploader ids" },
  tags: { ja: "タグ", en: "Tags" },
});

export const rules = catalogue({
  add: { ja: "ルールを追加", en: "Add a rule" },
  empty: { ja: "まだルールはありません", en: "No rules yet" },
  kind: { ja: "種類", en: "Kind" },
  pattern: { ja: "パターン", en: "Pattern" },
  effect: { ja: "一致したら", en: "On a match" },
  hide: { ja: "非表示にする", en: "Hide it" },
  hide_author: { ja: "書いたユーザーごと非表示にする", en: "Hide its author too" },
  allow: { ja: "常に表示する", en: "Always show it" },
  limit: { ja: "適用先を限定する", en: "Apply it only in some places" },
  limitHint: {
    ja: "複数あるときはカンマで区切ります。空欄の項目では限定しません。",
    en: "Separate entries with commas. An empty field sets no limit.",
  },
  enabled: {
    ja: (pattern: string) => `「${pattern}」を有効にする`,
    en: (pattern: string) => `Use ${pattern}`,
  },
  importFile: { ja: "ファイルから取り込む", en: "Import a file" },
  about: {
    ja: "mico や ZenzaWatch の書き出しファイルを取り込めます。ニコニコの NG 設定は、動画ページでポップアップから取り込めます。",
    en: "Exports from mico and ZenzaWatch can be imported. To import Niconico's own NG list, open the popup on a video.",
  },
});

export const strength = catalogue({
  appliesTo: { ja: "対象", en: "Applies to" },
  allSites: { ja: "すべてのサイト", en: "All sites" },
  reset: { ja: "全体の設定に合わせる", en: "Follow the general setting" },
  excepted: {
    ja: (names: string) => `個別に設定済み: ${names}`,
    en: (names: string) => `Set separately: ${names}`,
  },
  previewOf: { ja: (title: string) => `プレビュー: ${title}`, en: (title: string) => `Preview: ${title}` },
  samples: { ja: "サンプルのコメント", en: "sample comments" },
  samplesHint: {
    ja: "動画や投稿を別のタブで開いておくと、そのコメントで試せます。",
    en: "Open a video or a post in another tab to preview on its comments.",
  },
  level: { ja: "強さごとの非表示件数", en: "Hidden at each strength" },
  more: { ja: "そのほかの設定", en: "More settings" },
  thin_floods: { ja: "ほぼ同じコメントの連投を間引く", en: "Thin out floods of near-identical comments" },
  hide_easy: { ja: "かんたんコメントを非表示にする", en: "Hide Niconico's one-tap “easy” comments" },
  spare_likes: {
    ja: "ニコるやいいねがこの数以上なら表示する",
    en: "Spare comments with at least this many likes",
  },
  coverage: {
    ja: "話題に合っている順に、この割合 (%) だけ表示する (論文の方式。多くのコメントが非表示になります)",
    en: "Show only this percentage, most clearly on topic first (the paper's rule; it hides a lot)",
  },
});

export const sites = catalogue({
  enabled: { ja: "フィルタを使う", en: "Use the filter" },
  about: {
    ja: "サイトをオンにすると、ブラウザがそのサイトへのアクセス許可を求めます。開いているページは再読み込みしてください。",
    en: "Switching a site on asks the browser for access to it. Reload its open pages afterwards.",
  },
  blueskyFollows: {
    ja: "Bluesky の返信者のフォロー一覧を参考にする",
    en: "Use the follow lists of Bluesky commenters",
  },
  blueskyWarning: {
    ja: "公開されている一覧を取得するため、誰の返信を読んでいるかが Bluesky のサーバーに伝わります。",
    en: "Fetching these public lists tells Bluesky's server whose replies you are reading.",
  },
});

export const data = catalogue({
  browsers: { ja: "ペアリング済みのブラウザ", en: "Paired browsers" },
  thisBrowser: { ja: "このブラウザ", en: "this browser" },
  revoke: { ja: "解除", en: "Unpair" },
  taught: { ja: "教えた内容", en: "What you taught" },
  about: {
    ja: "指定したコメント、ルール、設定は、このパソコンの中だけに保存されています。",
    en: "Your clicks, rules and settings are stored on this machine only.",
  },
  export: { ja: "ファイルに書き出す", en: "Export to a file" },
  restore: { ja: "ファイルから復元する", en: "Restore from a file" },
  restored: { ja: "復元しました", en: "Restored" },
  erase: { ja: "すべて消去する", en: "Erase everything" },
  confirmErase: {
    ja: "指定したコメント、ルール、設定、履歴をすべて消去します。元には戻せません。",
    en: "Erase all clicks, rules, settings and history? This cannot be undone.",
  },
  erased: { ja: "消去しました", en: "Erased" },
  save_threads: {
    ja: "自分でモデルを学習するために、見た動画のコメントを保存する",
    en: "Save the threads that I watch, to train a model of my own",
  },
});
