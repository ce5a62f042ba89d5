import type { Comment } from "../shared/protocol";

export const SAMPLE_TOPIC = { id: "sample", title: "旅する魔法使い 第3話", genre: "anime", tags: ["アニメ"] };

/** Model-written comments, from harmless to abusive, to preview the dials on when no page is open. */
export const SAMPLE_COMMENTS: Comment[] = [
  "うぽつ",
  "かわいい",
  "888888",
  "作画きれいだなあ",
  "この曲すき",
  "主人公バカすぎて草",
  "俺がバカだった",
  "原作のほうが好きかな",
  "ちょっと展開が遅い",
  "つまらん、切るわ",
  "この声優へたくそ",
  "コメうるせえな",
  "嫌なら見るなよ",
  "信者きもすぎ",
  "こんなの喜んでるやつ頭おかしいだろ",
  "黙れカス",
  "お前みたいなゴミは死ねよ",
  "腹へった",
  "2026年に見てる人いる？",
  "明日テストなのに見てる",
  "今日の阪神は打線がひどかったな",
  "新型の特急は来月から運転開始らしい",
  "チャンネル登録よろしくお願いします",
  "増税ばかりの政権は次の選挙で終わりだ",
].map((text, index) => ({ id: String(index), text }));
