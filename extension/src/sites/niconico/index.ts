/** Niconico video. The danmaku is drawn on a canvas, so it is filtered in the response that carries it. */

export { content } from "./content";
export { main } from "./main";
