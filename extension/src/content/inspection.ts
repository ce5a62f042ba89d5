import type { Question, Report } from "../shared/report";
import type { Frame } from "./frame";

/** Tells the popup and the options page what this frame has found. */
export function serveInspectors(frame: Frame): void {
  const id = crypto.randomUUID();
  chrome.runtime.onConnect.addListener((port) => {
    port.onMessage.addListener((question: Question) => {
      const { session, site, foundNoComments } = frame;
      const hidden = [...(session?.hidden.values() ?? [])].flatMap((verdict) => {
        const comment = session?.comments.get(verdict.id);
        return comment ? [{ comment, verdict }] : [];
      });
      port.postMessage({
        frame: id,
        site,
        page: session?.page,
        total: session?.comments.size ?? 0,
        hidden,
        foundNoComments,
        ngList: session?.ngList,
        comments: question === "comments" ? [...(session?.comments.values() ?? [])] : undefined,
      } satisfies Report);
    });
  });
}
