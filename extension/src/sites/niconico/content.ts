import { Frame, onNavigate } from "../../content/frame";
import { answer, hear } from "../../shared/relay";
import { nextTask } from "../../shared/time";
import { mountCommentList } from "../../ui/comment-list";
import { mountMenuItem } from "./menu";
import { mountPicker } from "./picker";
import { videoIn } from "./player";
import { Screen } from "./screen";
import { threadsOf } from "./threads";
import { Videos } from "./videos";
import { readWatch } from "./watch";

export function content(): void {
  const frame = new Frame("niconico");
  const videos = new Videos();
  const screen = new Screen();

  const update = (): void => {
    const video = videos.current();
    frame.show(video?.session);
    const hasNoComments =
      video?.threads.length &&
      video.threads.every(({ fork, comments }) => fork === "owner" || !comments.length);
    frame.expectComments(videoIn(location.pathname) !== undefined && !hasNoComments);
    screen.show(video);
  };

  hear("watch", (text) => {
    const [id, json] = JSON.parse(text);
    videos.add(String(id), readWatch(json));
    update();
  });
  answer("threads", async (text) => {
    const threads = threadsOf(JSON.parse(text));
    if (!threads[0]) return [];
    await nextTask();
    const ids = videos.ofThread(threads[0].id).judge(threads);
    update();
    return ids;
  });
  hear("delivered", (text) => {
    const [threadId, dropped] = JSON.parse(text);
    if (threadId !== null) videos.ofThread(threadId).delivered(dropped);
    update();
  });
  frame.watch(() => screen.show(videos.current()));
  onNavigate(update);
  document.addEventListener("DOMContentLoaded", update);

  mountCommentList(frame);
  mountMenuItem(frame);
  mountPicker(frame, screen);
}
