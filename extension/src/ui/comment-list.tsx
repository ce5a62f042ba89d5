/** A list of our own for comments that have no element to click, such as those on a canvas. */

import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import type { Frame } from "../content/frame";
import type { Session } from "../content/session";
import { common } from "../messages/common";
import { t } from "../messages/page";
import type { Comment } from "../shared/protocol";
import { Quote } from "./controls";
import { hideSimilar } from "./hide-similar";
import { type Island, island } from "./shadow";

const BEFORE = 60;
const AFTER = 20;
/** A scrolling comment enters the picture this long before its time. */
const LEAD_MS = 2000;
const REDRAW_MS = 500;

/** Keeps a button that opens the list in the page's corner, while `frame` has comments. */
export function mountCommentList(frame: Frame): void {
  let place: Island | undefined;
  let listed: Session | undefined;
  frame.watch(() => {
    const session = frame.enabled && frame.session?.comments.size ? frame.session : undefined;
    if (session === listed) return;
    listed = session;
    place?.remove();
    // Outside any fullscreen element, so that the button never lies over a fullscreen video.
    place = session && island("", document.documentElement);
    if (session) place?.render(<Launcher session={session} />);
  });
}

function Launcher({ session }: { session: Session }) {
  const [isOpen, setOpen] = useState(false);
  const title = session.playhead ? t.nearby : t.latest;
  if (!isOpen) {
    return (
      <button
        class="corner launcher primary"
        title={t.openList}
        aria-label={t.openList}
        onClick={() => setOpen(true)}
      >
        <svg viewBox="0 0 24 24" stroke="currentColor" stroke-width="3" stroke-linecap="round">
          <path d="M4 6h16M7 12h10M10 18h4" />
        </svg>
      </button>
    );
  }
  return (
    <section
      class="corner panel"
      aria-label={title}
      onKeyDown={({ key }) => key === "Escape" && setOpen(false)}
    >
      <header class="row">
        <h2 class="grow">{title}</h2>
        <button class="quiet" aria-label={common.close} onClick={() => setOpen(false)}>
          ✕
        </button>
      </header>
      <Rows session={session} />
    </section>
  );
}

function Rows({ session }: { session: Session }) {
  const list = useRef<HTMLUListElement>(null);
  const [, redraw] = useReducer<number, unknown>((count) => count + 1, 0);
  useEffect(() => {
    // Rows hold still while the viewer is aiming at one.
    const timer = setInterval(
      () => list.current?.matches(":hover, :has(:focus-visible)") || redraw(null),
      REDRAW_MS,
    );
    return () => clearInterval(timer);
  }, []);

  const { past, ahead } = around(session);
  const anchor = past.at(-1)?.id;
  useLayoutEffect(() => {
    const box = list.current;
    const row = box?.children[past.length - 1];
    if (box && row instanceof HTMLElement) box.scrollTop = row.offsetTop - box.clientHeight * 0.7;
  }, [anchor]);

  return (
    <ul ref={list} class="rows">
      {[...past, ...ahead].map((comment, index) => (
        <li key={comment.id} class={index < past.length ? "" : "ahead"}>
          {session.playhead && <time class="muted">{clock(comment.at_ms ?? 0)}</time>}
          <Quote text={comment.text} />
          <button class="quiet" aria-label={common.hideSimilar} onClick={() => hideSimilar(session, comment)}>
            {t.hideShort}
          </button>
        </li>
      ))}
      {!anchor && !ahead.length && <li class="muted">{t.noneNearby}</li>}
    </ul>
  );
}

function around(session: Session): { past: Comment[]; ahead: Comment[] } {
  const shown = [...session.comments.values()].filter(
    ({ id, mine, by_uploader }) => !session.hidden.has(id) && !mine && !by_uploader,
  );
  if (!session.playhead) return { past: shown.slice(-BEFORE), ahead: [] };
  const now = session.playhead() + LEAD_MS;
  shown.sort((a, b) => (a.at_ms ?? 0) - (b.at_ms ?? 0));
  const split = shown.findLastIndex(({ at_ms = 0 }) => at_ms <= now) + 1;
  return { past: shown.slice(Math.max(0, split - BEFORE), split), ahead: shown.slice(split, split + AFTER) };
}

function clock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
