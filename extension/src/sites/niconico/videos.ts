import { serverResponse, videoIn } from "./player";
import { Video } from "./video";
import { readWatch, type Watch } from "./watch";

/** Shorts load several videos at once, and the viewer can go back to one. */
const REMEMBERED = 6;

/** The recent videos of this document. A response may belong to any of them, whatever the address says. */
export class Videos {
  /** By the id in their address, oldest first. */
  private readonly videos = new Map<string, Video>();
  /** The embedded watch data describes the first address only. */
  private embeddedId = videoIn(location.pathname);

  current(): Video | undefined {
    this.readEmbedded();
    return this.videos.get(videoIn(location.pathname) ?? "");
  }

  /** A video that is known already keeps its comments, which the player may not load again. */
  add(id: string, watch: Watch): Video {
    const video = this.videos.get(id) ?? new Video(watch);
    video.describe(watch);
    this.videos.delete(id);
    this.videos.set(id, video);
    const spare = [...this.videos.keys()].filter((key) => key !== videoIn(location.pathname));
    for (const key of spare.slice(0, -REMEMBERED)) this.videos.delete(key);
    return video;
  }

  /** The video that a thread belongs to. With no watch data, as in a preview, it is judged without a topic. */
  ofThread(threadId: string): Video {
    const current = this.current();
    // Newest first: a preview may have loaded this thread before the video's own page did.
    const known = [...this.videos.values(), current].findLast((video) => video?.hasThread(threadId));
    if (known) return known;
    if (current && !current.watch.threadIds.length) return current;
    const id = (!current && videoIn(location.pathname)) || `thread-${threadId}`;
    return this.add(id, { page: { site: "niconico", id }, threadIds: [] });
  }

  private readEmbedded(): void {
    const id = this.embeddedId;
    const json = id && serverResponse();
    if (!json) return;
    this.embeddedId = undefined;
    try {
      this.add(id, readWatch(json));
    } catch (error) {
      console.debug("nicofilter: unreadable watch data", error);
    }
  }
}
