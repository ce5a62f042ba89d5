/** X. Replies are judged from the response, and found on screen by the link around their time. */

import * as v from "valibot";
import { forward, hearResponse } from "../page/forward";
import { hook } from "../page/hook";
import { type Details, Replies } from "../replies/replies";
import { call } from "../shared/background";
import { integer, maybe, those } from "../shared/loose";
import type { Comment } from "../shared/protocol";

const Relation = maybe(v.object({ following: maybe(v.boolean()) }));
const User = v.object({ rest_id: v.string(), relationship_perspectives: Relation, legacy: Relation });
const Tweet = v.object({
  rest_id: v.string(),
  core: maybe(v.object({ user_results: v.object({ result: User }) })),
  note_tweet: maybe(v.object({ note_tweet_results: v.object({ result: v.object({ text: v.string() }) }) })),
  legacy: v.object({
    full_text: v.string(),
    display_text_range: maybe(v.array(v.number())),
    in_reply_to_status_id_str: maybe(v.string()),
    favorite_count: integer,
  }),
});
type Tweet = v.InferOutput<typeof Tweet>;
const Restricted = v.pipe(
  v.object({ tweet: Tweet }),
  v.transform(({ tweet }) => tweet),
);
const Content = maybe(
  v.object({
    tweet_results: maybe(v.object({ result: v.union([Tweet, Restricted]) })),
    user_results: maybe(v.object({ result: User })),
  }),
);
const Items = those(v.object({ item: v.object({ itemContent: Content }) }));
const Entry = v.object({ entryId: v.string(), content: v.object({ itemContent: Content, items: Items }) });
const Timeline = v.object({ instructions: those(v.object({ entries: those(Entry), moduleItems: Items })) });
const Conversation = v.object({ data: v.object({ threaded_conversation_with_injections_v2: Timeline }) });
const Following = v.object({
  data: v.object({ user: v.object({ result: v.object({ timeline: v.object({ timeline: Timeline }) }) }) }),
});

function textOf({ note_tweet, legacy }: Tweet): string {
  const shown = legacy.full_text.slice(legacy.display_text_range?.[0]);
  const plain = shown.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  return (note_tweet?.note_tweet_results.result.text ?? plain).replace(/https:\/\/t\.co\/\w+/g, "").trim();
}

/** The replies in a `TweetDetail` response: no ancestor, advertisement or "Discover more" post. */
export function readConversation(json: string, postId: string): { details?: Details; comments: Comment[] } {
  const { instructions } = v.parse(Conversation, JSON.parse(json)).data
    .threaded_conversation_with_injections_v2;
  const entries = instructions.flatMap(({ entries }) => entries);
  const post = entries.find(({ entryId }) => entryId === `tweet-${postId}`)?.content.itemContent
    ?.tweet_results?.result;
  const chains = entries.filter(({ entryId }) => entryId.startsWith("conversationthread-"));
  const items = [
    ...chains.flatMap(({ content }) => content.items),
    ...instructions.flatMap(({ moduleItems }) => moduleItems),
  ];
  const comments = items.flatMap(({ item }) => {
    const reply = item.itemContent?.tweet_results?.result;
    if (!reply?.legacy.in_reply_to_status_id_str) return [];
    const user = reply.core?.user_results.result;
    const followed = (user?.relationship_perspectives ?? user?.legacy)?.following;
    return {
      id: reply.rest_id,
      text: textOf(reply),
      author: user?.rest_id,
      likes: reply.legacy.favorite_count,
      followed,
    };
  });
  return {
    details: post && { title: textOf(post), uploader: post.core?.user_results.result.rest_id },
    comments,
  };
}

export function readFollowing(json: string): string[] {
  const { instructions } = v.parse(Following, JSON.parse(json)).data.user.result.timeline.timeline;
  const entries = instructions.flatMap(({ entries }) => entries);
  return entries.flatMap(({ content }) => content.itemContent?.user_results?.result.rest_id ?? []);
}

const postIn = (address: string | null | undefined) => /\/status\/(\d+)/.exec(address ?? "")?.[1];

export function main(): void {
  const route = (operation: string, variable: string) =>
    forward(
      operation,
      ({ pathname }) => pathname.includes("/graphql/") && pathname.endsWith(`/${operation}`),
      (query) => JSON.parse(query.get("variables") ?? "{}")[variable],
    );
  hook([route("TweetDetail", "focalTweetId"), route("Following", "userId")]);
}

export function content(): void {
  const replies = new Replies({
    site: "x",
    selector: '[data-testid="tweet"]',
    pageId: () => postIn(location.pathname),
    viewer: () => /\btwid="?u(?:%3D|=)(\d+)/.exec(document.cookie)?.[1],
    identify: (post) => postIn(post.querySelector('a[href*="/status/"]:has(time)')?.getAttribute("href")),
  });
  hearResponse("TweetDetail", (json, subject) => {
    const postId = subject || postIn(location.pathname);
    if (!postId) return;
    const { details, comments } = readConversation(json, postId);
    const thread = replies.thread(postId);
    replies.describe(thread, details);
    void replies.add(thread, comments, json.includes('"conversationthread-'));
  });
  // Only the pages of a list that the viewer scrolls through are read. Nothing is ever requested.
  hearResponse("Following", (json, account) => {
    if (!/^\d+$/.test(account)) return; // No page script may speak for the daemon's account `me`.
    call("follows", { site: "x", account, follows: readFollowing(json) }).catch(() => undefined);
  });
}
