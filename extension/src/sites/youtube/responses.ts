/** YouTube's comments, live chat and video details, as its `/youtubei` endpoints send them. */

import * as v from "valibot";
import type { Details } from "../../replies/replies";
import { countIn } from "../../replies/text";
import { maybe, those } from "../../shared/loose";
import type { Comment } from "../../shared/protocol";

const text = maybe(v.string());
const flag = maybe(v.boolean());

const Entity = v.object({
  properties: v.object({ commentId: v.string(), content: v.object({ content: v.string() }) }),
  author: maybe(v.object({ channelId: text, isCreator: flag, isCurrentUser: flag })),
  toolbar: maybe(v.object({ likeCountNotliked: text })),
});
const Mutation = v.object({ payload: v.object({ commentEntityPayload: Entity }) });
const Next = v.object({
  frameworkUpdates: maybe(v.object({ entityBatchUpdate: v.object({ mutations: those(Mutation) }) })),
});

export function readComments(json: string): Comment[] {
  const mutations = v.parse(Next, JSON.parse(json)).frameworkUpdates?.entityBatchUpdate.mutations ?? [];
  return mutations.map(({ payload }) => {
    const { properties, author, toolbar } = payload.commentEntityPayload;
    return {
      id: properties.commentId,
      text: properties.content.content,
      author: author?.channelId,
      likes: countIn(toolbar?.likeCountNotliked),
      mine: author?.isCurrentUser,
      by_uploader: author?.isCreator,
    };
  });
}

const Emoji = v.object({ emojiId: text, isCustomEmoji: flag, shortcuts: those(v.string()) });
const Badge = v.object({
  liveChatAuthorBadgeRenderer: v.object({ icon: v.object({ iconType: v.string() }) }),
});
const Message = v.object({
  id: v.string(),
  message: v.object({ runs: those(v.object({ text, emoji: maybe(Emoji) })) }),
  authorExternalChannelId: text,
  authorBadges: those(Badge),
  timestampUsec: maybe(v.pipe(v.string(), v.regex(/^\d{1,18}$/))),
});
const Item = v.object({
  liveChatTextMessageRenderer: maybe(Message),
  liveChatPaidMessageRenderer: maybe(Message),
});
const Addition = v.object({ addChatItemAction: maybe(v.object({ item: Item })) });
const Action = v.object({
  ...Addition.entries,
  replayChatItemAction: maybe(v.object({ actions: those(Addition) })),
});
const Chat = v.object({
  continuationContents: v.object({ liveChatContinuation: v.object({ actions: those(Action) }) }),
});

export function readChat(json: string): Comment[] {
  const { actions } = v.parse(Chat, JSON.parse(json)).continuationContents.liveChatContinuation;
  const additions = actions.flatMap((action) => action.replayChatItemAction?.actions ?? action);
  return additions.flatMap(({ addChatItemAction }) => {
    const item = addChatItemAction?.item;
    const chat = item?.liveChatTextMessageRenderer ?? item?.liveChatPaidMessageRenderer;
    if (!chat) return [];
    const runs = chat.message.runs.map(
      ({ text, emoji }) => text ?? (emoji?.isCustomEmoji ? emoji.shortcuts[0] : emoji?.emojiId),
    );
    return {
      id: chat.id,
      text: runs.join(""),
      author: chat.authorExternalChannelId,
      at_ms: Math.floor(Number(chat.timestampUsec) / 1000) || Date.now(),
      by_uploader: chat.authorBadges.some(
        (badge) => badge.liveChatAuthorBadgeRenderer.icon.iconType === "OWNER",
      ),
    };
  });
}

const MOST_TAGS = 50;
const Player = v.object({
  videoDetails: v.object({ videoId: v.string(), title: text, channelId: text, keywords: those(v.string()) }),
  microformat: maybe(v.object({ playerMicroformatRenderer: v.object({ category: text }) })),
});
const Watch = those(v.object({ playerResponse: Player }));

/** `/player` sends one video's details. `/get_watch` sends them as one part of a list. */
export function readPlayer(json: string): { id: string; details: Details } {
  const body: unknown = JSON.parse(json);
  const { videoDetails, microformat } = v.parse(Watch, body)[0]?.playerResponse ?? v.parse(Player, body);
  const { videoId, title, channelId, keywords } = videoDetails;
  const genre = microformat?.playerMicroformatRenderer.category;
  return { id: videoId, details: { title, genre, tags: keywords.slice(0, MOST_TAGS), uploader: channelId } };
}
