import { t } from "../messages/page";
import { toast } from "./toast";

/** Offers a reload that keeps the position, in the site's `parameter` for it. Returns a function that withdraws it. */
export function offerReload(parameter: string, playheadMs: () => number): () => void {
  const run = async (): Promise<void> => {
    const url = new URL(location.href);
    url.searchParams.set(parameter, String(Math.floor(playheadMs() / 1000)));
    history.replaceState(history.state, "", url);
    location.reload();
  };
  return toast(t.needsReload, { label: t.reload, run }, true);
}
