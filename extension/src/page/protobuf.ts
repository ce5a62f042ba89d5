import { PbfReader } from "pbf";

export type Bytes = Uint8Array<ArrayBuffer>;

const VARINT = 0;
const LENGTH_DELIMITED = 2;
const utf8 = new TextDecoder();

interface Field {
  number: number;
  type: number;
  start: number;
  valueStart: number;
  end: number;
}

/** One protobuf message, read with no schema. Each field keeps its place, so that it can pass on unchanged. */
export class Message {
  readonly fields: Field[] = [];
  private readonly reader: PbfReader;

  /** Throws if `bytes` is not a whole message. */
  constructor(private readonly bytes: Bytes) {
    const reader = (this.reader = new PbfReader(bytes));
    while (reader.pos < bytes.length) {
      const start = reader.pos;
      const tag = reader.readVarint();
      const valueStart = reader.pos;
      reader.skip(tag);
      if (tag < 8 || !(reader.pos <= bytes.length)) throw new Error("not a protobuf message");
      this.fields.push({ number: tag >>> 3, type: tag & 7, start, valueStart, end: reader.pos });
    }
  }

  number(number: number): number | undefined {
    return this.seek(this.last(number), VARINT)?.readVarint(true);
  }

  string(number: number): string | undefined {
    const bytes = this.payload(this.last(number));
    return bytes && utf8.decode(bytes);
  }

  message(number: number): Message | undefined {
    const bytes = this.payload(this.last(number));
    return bytes && new Message(bytes);
  }

  payload(field: Field | undefined): Bytes | undefined {
    return this.seek(field, LENGTH_DELIMITED)?.readBytes() as Bytes | undefined;
  }

  private last(number: number): Field | undefined {
    return this.fields.findLast((field) => field.number === number);
  }

  private seek(field: Field | undefined, type: number): PbfReader | undefined {
    if (field?.type !== type) return undefined;
    this.reader.pos = field.valueStart;
    return this.reader;
  }
}

const LONGEST_FRAME = 1 << 20;
const LONGEST_PREFIX = 3;

/** Cuts the whole length-prefixed frames off the front of a stream. Throws on a length past all reason. */
export function splitFrames(bytes: Bytes): { frames: { whole: Bytes; payload: Bytes }[]; rest: Bytes } {
  const reader = new PbfReader(bytes);
  const frames = [];
  let start = 0;
  for (;;) {
    const prefix = bytes.subarray(start, start + LONGEST_PREFIX);
    const isPrefixWhole = prefix.some((byte) => byte < 0x80);
    if (!isPrefixWhole && prefix.length < LONGEST_PREFIX) break;
    reader.pos = start;
    const length = isPrefixWhole ? reader.readVarint() : Infinity;
    if (length > LONGEST_FRAME) throw new Error("not a stream of frames");
    const end = reader.pos + length;
    if (end > bytes.length) break;
    frames.push({ whole: bytes.subarray(start, end), payload: bytes.subarray(reader.pos, end) });
    start = end;
  }
  return { frames, rest: bytes.subarray(start) };
}

export function concat(parts: Bytes[]): Bytes {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
