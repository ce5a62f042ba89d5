/** A thread, in the flat shape that the web app asks for or as the stable API's tree. */

import * as v from "valibot";
import type { Details } from "../../replies/replies";
import { integer, maybe, those } from "../../shared/loose";
import type { Comment } from "../../shared/protocol";

const Post = v.object({
  uri: v.string(),
  record: v.object({ text: v.string() }),
  likeCount: integer,
  author: v.object({
    did: v.string(),
    handle: v.string(),
    viewer: maybe(v.object({ following: maybe(v.string()) })),
  }),
});
const Flat = those(v.object({ depth: v.number(), value: v.object({ post: Post }) }));
const Branch = v.object({ post: Post, replies: those(v.unknown()) });

function flatten(node: unknown, depth = 0): v.InferOutput<typeof Flat> {
  const branch = v.parse(maybe(Branch), node);
  if (!branch) return [];
  return [{ depth, value: branch }, ...branch.replies.flatMap((reply) => flatten(reply, depth + 1))];
}

/** The last part of a post's URI or address. */
export const keyOf = (uri: string): string => uri.slice(uri.lastIndexOf("/") + 1);

/** Anyone may choose their post's key, so it tells posts apart only together with the author. */
export const replyId = (handle: string, uri: string): string => `${handle}/${keyOf(uri)}`;

export function readThread(json: string): { details?: Details; comments: Comment[] } {
  const { thread } = v.parse(v.object({ thread: v.unknown() }), JSON.parse(json));
  const items = Array.isArray(thread) ? v.parse(Flat, thread) : flatten(thread);
  const opened = items.find(({ depth }) => depth === 0)?.value.post;
  const replies = items.filter(({ depth }) => depth > 0).map(({ value }) => value.post);
  return {
    details: opened && { title: opened.record.text, uploader: opened.author.did },
    comments: replies.map(({ uri, record, author, likeCount }) => ({
      id: replyId(author.handle, uri),
      text: record.text,
      author: author.did,
      likes: likeCount,
      followed: Boolean(author.viewer?.following),
    })),
  };
}
