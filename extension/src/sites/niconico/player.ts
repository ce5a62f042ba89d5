/** Everything that depends on the site's addresses and markup. */

export const MENU_BUTTONS = ".z_dropdown > div > div:last-of-type";
const ACTIVE_SHORT = '[data-playlist-type="shorts"][data-playlist-state="active"]';
const COMMENTS_ARE_OFF = 'button[aria-label="コメントを表示する"]';

/** The video that a path names. It can differ from the `id` in that video's watch data. */
export function videoIn(pathname: string): string | undefined {
  return /^\/(?:watch|shorts)\/(\w+)/.exec(pathname)?.[1];
}

function player(): ParentNode {
  return document.querySelector(ACTIVE_SHORT) ?? document;
}

export function findVideo(): HTMLVideoElement | null {
  return player().querySelector('video[data-name="video-content"]') ?? player().querySelector("video");
}

export function findCanvas(): HTMLCanvasElement | null {
  return player().querySelector('div[data-name="comment"] > canvas');
}

/** False while the site's own toggle has comments off. */
export function showsComments(canvas: HTMLCanvasElement): boolean {
  return canvas.checkVisibility({ checkVisibilityCSS: true }) && !player().querySelector(COMMENTS_ARE_OFF);
}

export function serverResponse(): string | undefined {
  return document.querySelector<HTMLMetaElement>('meta[name="server-response"]')?.content;
}

export function playhead(): number {
  return (findVideo()?.currentTime ?? 0) * 1000;
}
