/** The longest that a page ever waits for verdicts. */
export const DEADLINE_MS = 2000;

/** What `work` gives, or `fallback` if it fails or takes longer than `ms`. */
export function within<T>(ms: number, work: Promise<T>, fallback: T): Promise<T> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(fallback), ms);
    work.then(resolve, () => resolve(fallback)).finally(() => clearTimeout(timer));
  });
}

/** Lets the page run between two heavy steps. A timer would be throttled in a background tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Runs `work` one at a time. Calls made during a run share one more run after it. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve();
  let queued: Promise<void> | undefined;
  return () =>
    (queued ??= running.then(() => {
      queued = undefined;
      const run = work();
      running = run.catch(() => undefined);
      return run;
    }));
}

/** A slice ends at whichever comes first. */
const SLICE = { ms: 8, items: 1000 };

/** Calls `work` on each item, the first ones before it returns, and lets the page run every few milliseconds. */
export async function inSlices<T>(items: Iterable<T>, work: (item: T) => void): Promise<void> {
  const start = () => ({ end: performance.now() + SLICE.ms, room: SLICE.items });
  let slice = start();
  for (const item of items) {
    if (!slice.room || performance.now() > slice.end) {
      await nextTask();
      slice = start();
    }
    slice.room--;
    work(item);
  }
}
