import { expect, test } from "vitest";
import { coalesced, nextTask, within } from "../src/shared/time";

test("within gives the fallback for work that fails or hangs", async () => {
  expect(await within(1000, Promise.resolve("done"), "fallback")).toBe("done");
  expect(await within(1000, Promise.reject(new Error()), "fallback")).toBe("fallback");
  expect(await within(1, new Promise(() => undefined), "fallback")).toBe("fallback");
});

test("calls during a run share one more run, even if the first fails", async () => {
  let runs = 0;
  let during: Promise<void>[] = [];
  const run: () => Promise<void> = coalesced(async () => {
    if (++runs > 1) return;
    during = [run(), run()];
    await nextTask();
    throw new Error("first");
  });
  await expect(run()).rejects.toThrow("first");
  await Promise.all(during);
  expect(runs).toBe(2);
});
