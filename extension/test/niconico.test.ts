import fc from "fast-check";
import { expect, test } from "vitest";
import { dropComments, type Thread, threadsOf, viewerComments } from "../src/sites/niconico/threads";
import { timetable } from "../src/sites/niconico/timetable";
import { readWatch } from "../src/sites/niconico/watch";

fc.configureGlobal({ seed: 1 });

const FIELDS = ["id", "body", "vposMs", "commands", "userId", "score", "nicoruCount", "isMyPost", "postedAt"];
const anyComment = fc.oneof(
  fc.jsonValue(),
  fc.record(Object.fromEntries(FIELDS.map((name) => [name, fc.oneof(fc.string(), fc.jsonValue())]))),
);
const anyResponse = fc
  .array(fc.record({ fork: fc.constantFrom("main", "easy", "owner", "new"), comments: fc.array(anyComment) }))
  .map((threads) => JSON.stringify({ data: { threads } }));

test("whatever the comments hold, the daemon gets only fields of the right type", () => {
  fc.assert(
    fc.property(anyResponse, (json) => {
      for (const comment of viewerComments(threadsOf(JSON.parse(json)))) {
        const { id, text, author = "", commands = [], at_ms = 0, score = 0, likes = 0 } = comment;
        expect([id, text, author, ...commands].every((field) => typeof field === "string")).toBe(true);
        expect([at_ms, score, likes].every(Number.isSafeInteger)).toBe(true);
      }
    }),
  );
});

test("dropping every viewer's comment leaves the other forks whole", () => {
  fc.assert(
    fc.property(anyResponse, (json) => {
      const threads = threadsOf(JSON.parse(json));
      const others = (all: Thread[]) => all.filter(({ fork }) => fork === "owner" || fork === "new");
      dropComments(threads, new Set(viewerComments(threads).map(({ id }) => id)));
      expect(viewerComments(threads)).toEqual([]);
      expect(others(threads)).toEqual(others(threadsOf(JSON.parse(json))));
    }),
  );
});

test("a body that is not a thread response has no threads", () => {
  fc.assert(fc.property(fc.jsonValue(), (data) => void expect(threadsOf({ data })).toEqual([])));
  expect(threadsOf(null)).toEqual([]);
});

test("watch data survives missing and changed parts, and keeps no key", () => {
  const response = {
    video: { id: "so5", title: "題" },
    genre: { key: "none", isNotSet: true },
    tag: "changed",
    owner: null,
    channel: { id: "ch9" },
    comment: { threads: [{ id: 5 }], nvComment: { threadKey: "secret" }, ng: { viewer: null } },
  };
  expect(readWatch(JSON.stringify({ data: { response } }))).toEqual({
    page: { site: "niconico", id: "so5", title: "題", uploader: "ch9" },
    threadIds: ["5"],
    ng: {},
  });
});

test("the timetable puts scripts first and applies the site's own settings", () => {
  const threads = [
    {
      id: "1",
      fork: "main",
      comments: [
        { id: "late", body: "りんごすき", vposMs: 9000, commands: ["@30"] },
        { id: "blocked", body: "うむ", vposMs: 0, userId: "pest" },
        { id: "own", body: "うむ", vposMs: 1000, score: -9999, isMyPost: true },
        { id: "shared", body: "うむ", vposMs: 0, score: -4800 },
      ],
    },
    { id: "1", fork: "owner", comments: [{ id: "script", body: "@デフォルト", vposMs: 50_000 }] },
  ];
  const ng = {
    viewer: { items: [{ type: "id", source: "pest" }] },
    owner: [{ source: "りんご", destination: "🍎" }],
  };
  const entries = timetable(threads, ng);
  expect(entries.map(({ id }) => id)).toEqual(["script", "own", "late"]);
  expect(entries[2]?.comment).toMatchObject({ id: 2, vpos: 900, content: "🍎すき" });
  expect(entries[2]?.until).toBeGreaterThan(900 + 3000);
});
