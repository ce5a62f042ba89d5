/** On a paused video, lets the viewer point at a flying comment. */

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Frame } from "../../content/frame";
import type { Session } from "../../content/session";
import { common } from "../../messages/common";
import { t } from "../../messages/page";
import { hideSimilar } from "../../ui/hide-similar";
import { useModal } from "../../ui/hooks";
import { type Island, island } from "../../ui/shadow";
import { type Box, HEIGHT, WIDTH } from "./danmaku";
import css from "./picker.css";
import { findCanvas, findVideo, showsComments } from "./player";
import type { Screen } from "./screen";

/** The button sits below most comments, and above the player's own controls. */
const MARGIN = { right: 12, bottom: 110 };
const FOLLOW_MS = 250;

export function mountPicker(frame: Frame, screen: Screen): void {
  let place: Island | undefined;
  let offered: Session | undefined;
  const update = (): void => {
    const canPick = frame.enabled && frame.session?.comments.size && findVideo()?.paused && screen.canDraw;
    const session = canPick ? frame.session : undefined;
    if (session === offered) return;
    offered = session;
    place?.remove();
    place = session && island(css);
    if (session) place?.render(<Picker session={session} screen={screen} />);
  };
  frame.watch(update);
  // Only what is inside a fullscreen element shows, so the button must be placed anew.
  document.addEventListener("fullscreenchange", () => {
    place?.remove();
    place = offered = undefined;
    update();
  });
  // Media events do not bubble, but they can be captured.
  for (const type of ["pause", "play", "loadeddata"]) document.addEventListener(type, update, true);
}

interface Props {
  session: Session;
  screen: Screen;
}

function Picker(props: Props) {
  const [isPicking, setPicking] = useState(false);
  const picture = usePicture();
  if (!picture) return null;
  const corner = { left: `${picture.right - MARGIN.right}px`, top: `${picture.bottom - MARGIN.bottom}px` };
  return isPicking ? (
    <Targets {...props} picture={picture} corner={corner} onClose={() => setPicking(false)} />
  ) : (
    <button class="pill" style={corner} onClick={() => setPicking(true)}>
      {t.pick}
    </button>
  );
}

/** Where the comments are drawn in the window, while they are switched on. */
function usePicture(): DOMRect | undefined {
  const measure = (): DOMRect | undefined => {
    const canvas = findCanvas();
    if (!canvas || !showsComments(canvas)) return undefined;
    const { x, y, width, height } = canvas.getBoundingClientRect();
    const scale = Math.min(width / WIDTH, height / HEIGHT);
    const [w, h] = [WIDTH * scale, HEIGHT * scale];
    return new DOMRect(x + (width - w) / 2, y + (height - h) / 2, w, h);
  };
  const [picture, setPicture] = useState(measure);
  useEffect(() => {
    const follow = () => setPicture(measure());
    const timer = setInterval(follow, FOLLOW_MS);
    document.addEventListener("scroll", follow, true);
    return () => {
      clearInterval(timer);
      document.removeEventListener("scroll", follow, true);
    };
  }, []);
  return picture;
}

interface TargetsProps extends Props {
  picture: DOMRect;
  corner: Record<string, string>;
  onClose(): void;
}

/** A button over each comment. A click anywhere else, or Escape, ends the picking. */
function Targets({ session, screen, picture, corner, onClose }: TargetsProps) {
  const dialog = useModal();
  useLayoutEffect(() => {
    screen.setPicking(true);
    return () => screen.setPicking(false);
  }, []);

  const px = (length: number) => `${length}px`;
  const scaled = ({ x, y, width, height }: Box) => {
    const [left, top, w, h] = [x, y, width, height].map((length) => px((length * picture.width) / WIDTH));
    return { left, top, width: w, height: h };
  };
  const danmaku = screen.takeover?.danmaku;
  const boxes = (danmaku?.isSettled ? danmaku.boxes() : []).filter(
    ({ x, width }) => x < WIDTH && x + width > 0,
  );
  boxes.sort((a, b) => b.height - a.height); // Comment art fills the picture, so it goes underneath.
  return (
    <dialog
      ref={dialog}
      class="picture"
      aria-label={t.pick}
      style={{
        left: px(picture.x),
        top: px(picture.y),
        width: px(picture.width),
        height: px(picture.height),
      }}
      onClick={onClose}
      onClose={onClose}
    >
      {boxes.map((box) => {
        const comment = session.comments.get(box.id);
        return (
          comment && (
            <button
              key={box.id}
              class="flying"
              style={scaled(box)}
              title={`${common.hideSimilar}: ${comment.text}`}
              onClick={() => hideSimilar(session, comment)}
            />
          )
        );
      })}
      <button class="pill" style={corner}>
        {t.stopPicking}
      </button>
    </dialog>
  );
}
