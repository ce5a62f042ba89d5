/** Drops hidden comments from protobuf bodies and streams. All other bytes pass as they are, in order. */

import * as v from "valibot";
import { integer, maybe, those } from "../shared/loose";
import type { Comment } from "../shared/protocol";
import { answer, ask } from "../shared/relay";
import { inSlices, nextTask } from "../shared/time";
import { type Bytes, concat, Message, splitFrames } from "./protobuf";

/** The comment in a message, if it holds one. */
export type Reader = (message: Message) => Comment | undefined;
export type Judge = (comments: Comment[]) => Promise<Set<string>>;

/** Checking this many comments and sending them on would together stall the page. */
const LARGE = 500;

interface Part {
  whole: Bytes;
  payload?: Bytes;
}

async function sift(parts: Part[], read: Reader, judge: Judge): Promise<Bytes> {
  const comments = new Map<Part, Comment>();
  await inSlices(parts, (part) => {
    try {
      const comment = part.payload && read(new Message(part.payload));
      if (comment) comments.set(part, comment);
    } catch {
      // What we can't read is the page's business.
    }
  });
  const hidden = await judge([...comments.values()]);
  const isKept = (part: Part) => !comments.has(part) || !hidden.has(comments.get(part)?.id ?? "");
  return concat(parts.filter(isKept).map(({ whole }) => whole));
}

/** Filters one message whose field 1 repeats, once for each comment. */
export async function filterList(body: Bytes, read: Reader, judge: Judge): Promise<Bytes> {
  const list = new Message(body);
  const parts = list.fields.map((field) => ({
    whole: body.subarray(field.start, field.end),
    payload: field.number === 1 ? list.payload(field) : undefined,
  }));
  await nextTask();
  return sift(parts, read, judge);
}

/** Filters length-prefixed frames. A chunk doesn't wait for the one before it to be judged, only to be sent. */
export function filterFrames(read: Reader, judge: Judge): TransformStream<Bytes, Bytes> {
  let held = new Uint8Array();
  let isFramed = true;
  let sent = Promise.resolve();
  const send = (bytes: Bytes | Promise<Bytes>, output: TransformStreamDefaultController<Bytes>): void => {
    sent = sent
      .then(() => bytes)
      .then((ready) => void (ready.length && output.enqueue(ready)))
      .catch(() => undefined); // The page has stopped reading.
  };
  return new TransformStream({
    transform(chunk, output) {
      if (!isFramed) return send(chunk, output);
      held = concat([held, chunk]);
      try {
        const { frames, rest } = splitFrames(held);
        held = rest;
        if (frames.length) send(sift(frames, read, judge), output);
      } catch {
        isFramed = false;
        send(held, output);
      }
    },
    flush(output) {
      if (isFramed) send(held, output);
      return sent;
    },
  });
}

const Question = v.object({
  source: v.string(),
  comments: those(
    v.object({
      id: v.string(),
      text: v.string(),
      author: maybe(v.string()),
      at_ms: integer,
      likes: integer,
      commands: maybe(v.array(v.string())),
    }),
  ),
});

/** Judges by asking `content()`. `source` says whose comments these are, where a page has several players. */
export function askContent(source = ""): Judge {
  return (comments) => ask("danmaku", JSON.stringify({ source, comments }));
}

export function answerMain(judge: (comments: Comment[], source: string) => Promise<Iterable<string>>): void {
  answer("danmaku", async (json) => {
    const { source, comments } = v.parse(Question, JSON.parse(json));
    if (comments.length > LARGE) await nextTask();
    return judge(comments, source);
  });
}
