import fc from "fast-check";
import { PbfWriter } from "pbf";
import { describe, expect, test, vi } from "vitest";
import { filterFrames, filterList, type Judge } from "../src/page/danmaku";
import { type Bytes, concat, Message } from "../src/page/protobuf";
import { readDanmaku } from "../src/sites/bilibili";
import { readChat, readProps } from "../src/sites/nicolive";

vi.hoisted(() => vi.stubGlobal("navigator", { language: "ja" }));
fc.configureGlobal({ seed: 6 });

type Fields = { [number: number]: number | string | Fields };

function encode(fields: Fields): Bytes {
  const writer = new PbfWriter();
  for (const [number, value] of Object.entries(fields)) {
    if (typeof value === "number") writer.writeVarintField(Number(number), value);
    else if (typeof value === "string") writer.writeStringField(Number(number), value);
    else writer.writeBytesField(Number(number), encode(value));
  }
  return writer.finish().slice();
}

const framed = (fields: Fields): Bytes => encode({ 1: fields }).slice(1);
const chat = (no: number, text: string): Fields => ({ 1: { 1: `m${no}` }, 2: { 1: { 1: text, 8: no } } });
const hideBad: Judge = async (comments) =>
  new Set(comments.filter(({ text }) => text.startsWith("悪")).map(({ id }) => id));

async function through(chunks: Bytes[], judge = hideBad): Promise<Bytes> {
  const source = new ReadableStream<Bytes>({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });
  return new Uint8Array(await new Response(source.pipeThrough(filterFrames(readChat, judge))).arrayBuffer());
}

function cut(bytes: Bytes, places: number[]): Bytes[] {
  const ends = [...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return ends.map((end, index) => bytes.slice(ends[index - 1] ?? 0, end));
}

describe("a stream of frames", () => {
  const kinds = fc.array(fc.tuple(fc.constantFrom("悪", "良", "state"), fc.nat(120)), { maxLength: 12 });
  const places = fc.array(fc.nat(), { maxLength: 30 });

  test("loses just the hidden chat, however it is cut and whenever the verdicts come", () =>
    fc.assert(
      fc.asyncProperty(kinds, places, fc.scheduler(), async (kinds, places, scheduler) => {
        const frames = kinds.map(([kind, length], index) =>
          framed(
            kind === "state" ? { 4: { 1: "悪".repeat(length) } } : chat(index + 1, kind.repeat(length + 1)),
          ),
        );
        const judge: Judge = (comments) => scheduler.schedule(hideBad(comments));
        const output = await scheduler.waitFor(through(cut(concat(frames), places), judge));
        expect(output).toEqual(concat(frames.filter((_, index) => kinds[index]?.[0] !== "悪")));
      }),
    ));

  test("passes unchanged when it is not what we expect", () =>
    fc.assert(
      fc.asyncProperty(fc.uint8Array({ maxLength: 400 }), places, async (bytes, places) => {
        expect(await through(cut(bytes.slice(), places))).toEqual(bytes);
      }),
    ));

  test("asks about a chunk while the one before it still waits", async () => {
    const second = { asked: () => {} };
    const bothAsked = new Promise<void>((resolve) => (second.asked = resolve));
    const frames = [framed(chat(1, "良")), framed(chat(2, "良"))];
    const judge: Judge = async ([comment]) => {
      if (comment?.id === "2") second.asked();
      await bothAsked;
      return new Set();
    };
    expect(await through(frames, judge)).toEqual(concat(frames));
  });
});

describe("Niconico Live", () => {
  test("a chat has its author, time and commands", () => {
    const meta = { 1: "m", 2: { 1: 1_790_000_000, 2: 250_000_000 } };
    const own = { 1: "わこつ", 5: 12345, 6: "a:hash", 7: { 1: 2, 2: 0, 3: 11 }, 8: 9 };
    expect(readChat(new Message(encode({ 1: meta, 2: { 1: own } })))).toEqual({
      id: "9",
      text: "わこつ",
      author: "12345",
      at_ms: 1_790_000_000_250,
      commands: ["ue", "red2"],
    });
    const forwarded = { 22: { 1: { 1: "こん", 5: 0, 6: "a:hash", 8: 9 } } };
    expect(readChat(new Message(encode({ 1: meta, 2: forwarded })))).toMatchObject({
      id: "m",
      author: "a:hash",
    });
  });

  test("the props give the topic and nothing else", () => {
    const tag = {
      list: [{ text: "初見歓迎" }, null, { text: "ゲーム", type: "category" }],
      apiToken: "secret",
    };
    const props = {
      user: { id: 42 },
      site: { token: "secret" },
      program: { title: "配信", status: "ENDED", tag },
    };
    expect(readProps(JSON.stringify(props))).toEqual({
      details: { title: "配信", genre: "ゲーム", tags: ["初見歓迎", "ゲーム"] },
      viewer: "42",
      hasChat: false,
    });
  });
});

describe("a Bilibili segment", () => {
  test("keeps scripts, subtitles, other fields and what it cannot read", async () => {
    const kept: Fields[] = [
      { 1: { 7: "良", 12: "1" } },
      { 1: { 3: 8, 7: "悪", 12: "2" } },
      { 1: { 7: "悪", 11: 1, 12: "3" } },
      { 1: "\u0007not a message" },
      { 5: { 7: "悪", 12: "4" } },
    ];
    const body = concat([{ 1: { 3: 5, 7: "悪", 12: "5" } }, ...kept].map(encode));
    expect(await filterList(body, readDanmaku, hideBad)).toEqual(concat(kept.map(encode)));
  });

  test("that is an error page is refused, so the hook lets it through", async () => {
    const body = new TextEncoder().encode('{"code":-404,"message":"啥都木有"}');
    await expect(filterList(body, readDanmaku, hideBad)).rejects.toThrow();
  });
});
