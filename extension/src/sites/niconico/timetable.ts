/** What the site's player would draw, and when, in the renderer's terms. Times are hundredths of a second. */

import type { FormattedComment } from "@xpadev-net/niconicomments";
import { commandsOf, isReadable, type RawComment, type Thread } from "./threads";
import type { NgSettings } from "./watch";

/** The site's default level. The viewer's own choice is not in the watch data. */
const SHARED_NG = -4800;
/** A scrolling comment is in the picture from about 2 s before its time until about 4 s after it. */
const LEAD = 300;
const TRAIL = 500;

export interface Entry {
  id: string;
  from: number;
  until: number;
  comment: FormattedComment;
}

/** In order of appearance. `comment.id` is the entry's place in the list. */
export function timetable(threads: Thread[], ng: NgSettings | undefined): Entry[] {
  const entries = threads.flatMap(({ fork, comments }) =>
    comments
      .filter((raw) => isReadable(raw) && (fork === "owner" || !isBlocked(raw, ng)))
      .map((raw) => entry(raw, fork === "owner", ng)),
  );
  entries.sort((a, b) => a.from - b.from);
  entries.forEach(({ comment }, index) => (comment.id = index));
  return entries;
}

/** The player applies the site's NG settings itself, so the response still holds what they block. */
function isBlocked(raw: RawComment, ng: NgSettings | undefined): boolean {
  if (raw.isMyPost) return false;
  if (!ng?.ngScore?.isDisabled && (raw.score ?? 0) <= SHARED_NG) return true;
  const blocks = ({ type, source }: { type: string; source: string }): boolean => {
    if (type === "id") return raw.userId === source;
    if (type === "word") return raw.body.includes(source);
    if (type !== "command") return false;
    const used = commandsOf(raw).map((command) => command.toLowerCase());
    return source.split(/[+ ]/).every((command) => used.includes(command.toLowerCase()));
  };
  return ng?.viewer?.items.some(blocks) ?? false;
}

function entry(raw: RawComment, owner: boolean, ng: NgSettings | undefined): Entry {
  const vpos = Math.floor((Number(raw.vposMs) || 0) / 10);
  const mail = commandsOf(raw);
  const seconds = Number(mail.find((command) => /^[@＠][\d.]+$/.test(command))?.slice(1)) || 0;
  // A script acts on the comments that are laid out after it, so scripts come first.
  const isScript = owner && /^[@＠/]/.test(raw.body);
  const replacements = (owner ? undefined : ng?.owner) ?? [];
  return {
    id: raw.id,
    from: isScript ? Number.MIN_SAFE_INTEGER : vpos - LEAD,
    until: isScript ? Infinity : vpos + TRAIL + seconds * 100,
    comment: {
      id: 0,
      vpos,
      content: replacements.reduce((text, rule) => text.split(rule.source).join(rule.destination), raw.body),
      date: Date.parse(raw.postedAt ?? "") / 1000 || Date.now() / 1000,
      date_usec: 0,
      owner,
      premium: raw.isPremium === true,
      mail: isScript && raw.body.startsWith("/") ? [...mail, "invisible"] : mail,
      user_id: 0,
      layer: -1,
      is_my_post: raw.isMyPost === true,
    },
  };
}
