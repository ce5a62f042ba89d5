/** Niconico Live. Hidden chat is dropped from the stream; rows already in the panel collapse after a click. */

import * as v from "valibot";
import { answerMain, askContent, filterFrames, filterList } from "../page/danmaku";
import { hook } from "../page/hook";
import type { Message } from "../page/protobuf";
import { type Details, Replies } from "../replies/replies";
import { LIVE_LIMIT } from "../replies/thread";
import { id, maybe, those } from "../shared/loose";
import type { Comment } from "../shared/protocol";
import { mountCommentList } from "../ui/comment-list";

const COLOURS = ["white", "red", "pink", "orange", "yellow", "green", "cyan", "blue", "purple", "black"];
/** The names of a `Modifier`'s values, by field. They are the commands of Niconico video. */
const COMMANDS: [number, string[]][] = [
  [1, ["naka", "shita", "ue"]],
  [2, ["medium", "small", "big"]],
  [3, [...COLOURS, ...COLOURS.map((name) => `${name}2`)]],
  [5, ["defont", "mincho", "gothic"]],
];

/** The chat in a `ChunkedMessage`: an ordinary one, an overflowed one, or one from another programme. */
export function readChat(chunked: Message): Comment | undefined {
  const message = chunked.message(2);
  const own = message?.message(1) ?? message?.message(20);
  const chat = own ?? message?.message(22)?.message(1);
  const text = chat?.string(1);
  if (!chat || !text) return undefined;
  const meta = chunked.message(1);
  const at = meta?.message(2);
  const modifier = chat.message(7);
  // The panel's rows show the number, which means nothing in another programme's chat.
  const key = own?.number(8) || meta?.string(1);
  if (!key) return undefined;
  return {
    id: String(key),
    text,
    author: String(chat.number(5) || "") || chat.string(6),
    at_ms: (at?.number(1) ?? 0) * 1000 + Math.floor((at?.number(2) ?? 0) / 1e6) || Date.now(),
    commands: COMMANDS.flatMap(([field, names]) => names[modifier?.number(field) || -1] ?? []),
  };
}

const Props = v.object({
  user: maybe(v.object({ id })),
  program: v.object({
    title: maybe(v.string()),
    status: maybe(v.string()),
    statistics: maybe(v.object({ commentCount: v.number() })),
    supplier: maybe(v.object({ programProviderId: id })),
    tag: maybe(v.object({ list: those(v.object({ text: v.string(), type: maybe(v.string()) })) })),
  }),
});

/** Takes only the named fields: the props also hold the viewer's token. */
export function readProps(json: string): { details: Details; viewer?: string; hasChat: boolean } {
  const { user, program } = v.parse(Props, JSON.parse(json));
  const tags = program.tag?.list ?? [];
  return {
    details: {
      title: program.title,
      genre: tags.find(({ type }) => type === "category")?.text,
      tags: tags.map(({ text }) => text),
      uploader: program.supplier?.programProviderId,
    },
    viewer: user?.id,
    hasChat: program.status === "ON_AIR" && program.statistics?.commentCount !== 0,
  };
}

const serves = (kind: string) => (url: URL) =>
  url.hostname.endsWith(".live.nicovideo.jp") && new RegExp(`/${kind}/v\\d+/`).test(url.pathname);

export function main(): void {
  hook([
    { matches: serves("segment"), stream: () => filterFrames(readChat, askContent()) },
    { matches: serves("backward"), rewrite: (body) => filterList(body, readChat, askContent()) },
  ]);
}

export function content(): void {
  let known: ReturnType<typeof readProps> | undefined;
  const props = () => {
    try {
      return (known ??= readProps(document.getElementById("embedded-data")?.dataset.props ?? ""));
    } catch {
      return undefined; // Chat is then judged with no topic.
    }
  };
  const replies = new Replies({
    site: "nicolive",
    selector: '.table-row[data-comment-type="normal"]',
    limit: LIVE_LIMIT,
    dropsComments: true,
    pageId: () => /^\/watch\/(.+)/.exec(location.pathname)?.[1],
    identify: (row) => row.querySelector(".comment-number")?.textContent.trim(),
    viewer: () => props()?.viewer,
    describe: () => props()?.details,
    expects: () => props()?.hasChat ?? true,
  });
  answerMain(async (comments) => {
    const thread = replies.current;
    return thread && comments.length ? replies.add(thread, comments) : [];
  });
  mountCommentList(replies.frame);
}
