import { describe, expect, test, vi } from "vitest";
import { countIn } from "../src/replies/text";
import { pauseMs } from "../src/sites/bluesky/follows";
import { readThread } from "../src/sites/bluesky/thread";
import { readConversation } from "../src/sites/x";
import { readChat, readComments, readPlayer } from "../src/sites/youtube/responses";

vi.hoisted(() => vi.stubGlobal("navigator", { language: "ja" }));

const json = JSON.stringify;

describe("X", () => {
  const tweet = (id: string, legacy: object, more = {}) => ({
    rest_id: id,
    legacy: { full_text: "本文", in_reply_to_status_id_str: "1", ...legacy },
    ...more,
  });
  const holding = (result: object) => ({ itemContent: { tweet_results: { result } } });
  const chain = (...results: object[]) => ({
    entryId: "conversationthread-9",
    content: { items: results.map((result) => ({ item: holding(result) })) },
  });
  const read = (...instructions: object[]) =>
    readConversation(json({ data: { threaded_conversation_with_injections_v2: { instructions } } }), "2");

  test("replies are told from ancestors, advertisements and tombstones", () => {
    const advertisement = tweet("4", { in_reply_to_status_id_str: undefined });
    const { details, comments } = read(
      {
        entries: [
          { entryId: "tweet-1", content: holding(tweet("1", {})) },
          { entryId: "tweet-2", content: holding(tweet("2", { full_text: "元の投稿" })) },
          chain({ __typename: "TweetTombstone" }, { tweet: tweet("3", {}) }, advertisement),
          { entryId: "cursor-bottom", content: { value: "next" } },
        ],
      },
      { type: "TimelineAddToModule", moduleItems: [{ item: holding(tweet("5", {})) }] },
    );
    expect(details?.title).toBe("元の投稿");
    expect(comments.map(({ id }) => id)).toEqual(["3", "5"]);
  });

  test("the text is what the reader sees", () => {
    const short = {
      full_text: "@a @b 猫&amp;犬 &gt;&lt; &amp;lt; https://t.co/Ab1",
      display_text_range: [6, 20],
    };
    const long = { note_tweet: { note_tweet_results: { result: { text: "長い全文" } } } };
    const { comments } = read({ entries: [chain(tweet("3", short), tweet("4", {}, long))] });
    expect(comments.map(({ text }) => text)).toEqual(["猫&犬 >< &lt;", "長い全文"]);
  });

  test.each(["relationship_perspectives", "legacy"])("a follow is read from %s", (place) => {
    const core = { user_results: { result: { rest_id: "7", [place]: { following: true } } } };
    const { comments } = read({ entries: [chain(tweet("3", {}, { core }))] });
    expect(comments).toMatchObject([{ author: "7", followed: true }]);
  });
});

describe("Bluesky", () => {
  const post = (who: string, key: string) => ({
    uri: `at://did:plc:${who}/app.bsky.feed.post/${key}`,
    author: { did: `did:plc:${who}`, handle: `${who}.example` },
    record: { text: `${who}の投稿` },
  });

  test("the flat thread and the tree give the same replies, even under one key", () => {
    const [parent, opened, first, second] = [post("p", "0"), post("o", "1"), post("a", "2"), post("b", "2")];
    const flat = [parent, opened, first, second].map((post, index) => ({
      depth: index - 1,
      value: { post },
    }));
    const replies = [{ notFound: true }, { post: first, replies: [{ post: second }] }];
    const tree = readThread(json({ thread: { post: opened, parent: { post: parent }, replies } }));
    expect(readThread(json({ thread: flat }))).toEqual(tree);
    expect(tree.details).toEqual({ title: "oの投稿", uploader: "did:plc:o" });
    expect(tree.comments.map(({ id }) => id)).toEqual(["a.example/2", "b.example/2"]);
  });

  test.each([
    [{ "retry-after": "7" }, 7000],
    [{ "ratelimit-reset": "1030" }, 30_000],
    [{ "ratelimit-reset": "5" }, 60_000],
    [{ "retry-after": "999999" }, 3600_000],
    [{ "retry-after": "soon" }, 60_000],
    [{}, 60_000],
  ])("a 429 with %j pauses for %i ms", (headers, ms) => {
    expect(pauseMs(new Headers(headers), 1000_000)).toBe(ms);
  });
});

describe("YouTube", () => {
  test("a replayed chat gives its text, emoji, paid messages and owner", () => {
    const runs = [
      { text: "おつ" },
      { emoji: { emojiId: "🎉", shortcuts: [":party_popper:"] } },
      { emoji: { emojiId: "UC1/abc", isCustomEmoji: true, shortcuts: [":_ねこ:"] } },
    ];
    const authorBadges = [{ liveChatAuthorBadgeRenderer: { icon: { iconType: "OWNER" } } }];
    const items = [
      { liveChatTextMessageRenderer: { id: "a", message: { runs }, timestampUsec: "5000", authorBadges } },
      { liveChatPaidMessageRenderer: { id: "b", message: { runs: [{ text: "投げ銭" }] } } },
      { liveChatPaidMessageRenderer: { id: "silent" } },
      { liveChatMembershipItemRenderer: { id: "c" } },
    ];
    const actions = items.map((item) => ({
      replayChatItemAction: { actions: [{ addChatItemAction: { item } }] },
    }));
    expect(readChat(json({ continuationContents: { liveChatContinuation: { actions } } }))).toMatchObject([
      { id: "a", text: "おつ🎉:_ねこ:", at_ms: 5, by_uploader: true },
      { id: "b", text: "投げ銭", by_uploader: false },
    ]);
  });

  test("a changed author does not lose the comment", () => {
    const commentEntityPayload = { properties: { commentId: "a", content: { content: "草" } }, author: 5 };
    const mutations = [null, { payload: { commentEntityPayload } }];
    expect(readComments(json({ frameworkUpdates: { entityBatchUpdate: { mutations } } }))).toEqual([
      { id: "a", text: "草" },
    ]);
  });

  test("both player endpoints give the title and the category", () => {
    const player = {
      videoDetails: { videoId: "v", title: "実況" },
      microformat: { playerMicroformatRenderer: { category: "Gaming" } },
    };
    const expected = { id: "v", details: { title: "実況", genre: "Gaming", tags: [] } };
    expect(readPlayer(json(player))).toEqual(expected);
    expect(readPlayer(json([{ playerResponse: player }, { watchNextResponse: {} }]))).toEqual(expected);
  });
});

test.each([
  ["共感した 1,272", 1272],
  ["22K", 22_000],
  ["1.5万", 15_000],
  [" ", undefined],
  ["9".repeat(30), undefined],
])("the count in %j is %s", (text, count) => {
  expect(countIn(text)).toBe(count);
});
