/** A video's watch data, in its current shape (`$watchV4`) or its previous one. */

import * as v from "valibot";
import { id, maybe } from "../../shared/loose";
import type { Page } from "../../shared/protocol";

const tags = maybe(v.object({ items: v.array(v.object({ name: v.string() })) }));
const owner = maybe(v.object({ id }));

const Ng = v.object({
  viewer: maybe(v.object({ items: v.array(v.object({ type: v.string(), source: v.string() })) })),
  owner: maybe(v.array(v.object({ source: v.string(), destination: v.string() }))),
  ngScore: maybe(v.object({ isDisabled: v.boolean() })),
});

const Data = v.object({
  video: v.object({ id, title: maybe(v.string()) }),
  genre: maybe(v.object({ key: v.string(), isNotSet: maybe(v.boolean()) })),
  tags,
  tag: tags,
  metadata: maybe(v.object({ jsonLd: v.object({ owner }) })),
  owner,
  channel: owner,
  comment: maybe(v.object({ threads: maybe(v.array(v.object({ id }))), ng: maybe(Ng) })),
});

const Current = v.pipe(
  v.object({ $watchV4: v.object({ data: Data }) }),
  v.transform((response) => response.$watchV4.data),
);
const Envelope = v.object({ data: v.object({ response: v.union([Current, Data]) }) });

export type NgSettings = v.InferOutput<typeof Ng>;

export interface Watch {
  page: Page;
  threadIds: string[];
  ng?: NgSettings;
}

/** Takes only the named fields, so no thread key or account detail goes any further. */
export function readWatch(json: string): Watch {
  const data = v.parse(Envelope, JSON.parse(json)).data.response;
  return {
    page: {
      site: "niconico",
      id: data.video.id,
      title: data.video.title,
      genre: data.genre?.isNotSet ? undefined : data.genre?.key,
      tags: (data.tags ?? data.tag)?.items.map(({ name }) => name),
      uploader: (data.metadata?.jsonLd.owner ?? data.owner ?? data.channel)?.id,
    },
    threadIds: data.comment?.threads?.map((thread) => thread.id) ?? [],
    ng: data.comment?.ng,
  };
}
