import { offerReload } from "../../ui/reload";
import { findCanvas, findVideo, playhead } from "./player";
import { Takeover } from "./takeover";
import type { Video } from "./video";

/** Keeps the picture true to the verdicts: by the site's player while that is right, else by ours or a reload. */
export class Screen {
  takeover: Takeover | undefined;
  private video: Video | undefined;
  private isPicking = false;
  private cannotDraw = false;
  private withdrawOffer: (() => void) | undefined;

  show(video: Video | undefined): void {
    if (video !== this.video) this.release();
    this.video = video;
    if (!video || video.isLoading) return;
    if (!video.isPlayerWrong && !this.isPicking) return this.release();
    if (this.takeover?.threads === video.threads) return;
    if (this.canDraw) this.takeOver(video);
    else if (video.isPlayerWrong) this.withdrawOffer ??= offerReload("from", playhead);
  }

  get canDraw(): boolean {
    return !this.cannotDraw && findCanvas() !== null && findVideo() !== null;
  }

  /** Only our own drawing tells where each comment is. */
  setPicking(isPicking: boolean): void {
    this.isPicking = isPicking;
    this.show(this.video);
  }

  private takeOver(video: Video): void {
    this.release();
    try {
      this.takeover = new Takeover(video, this.giveUp);
    } catch (error) {
      this.giveUp(error);
    }
  }

  private readonly giveUp = (error: unknown): void => {
    console.debug("nicofilter: could not draw", error);
    this.cannotDraw = true;
    this.release();
    this.show(this.video);
  };

  private release(): void {
    this.takeover?.stop();
    this.withdrawOffer?.();
    this.takeover = this.withdrawOffer = undefined;
  }
}
