import { expect, onTestFinished, test, vi } from "vitest";
import { coalesced, inSlices, nextTask, within } from "../src/shared/time";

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

test.each([
  { msPerItem: 0, firstSlice: 1000 },
  { msPerItem: 3, firstSlice: 3 },
])("a slice ends by count or by the clock, and no item is lost: %o", async ({ msPerItem, firstSlice }) => {
  const items = [...Array(1500).keys()];
  const done: number[] = [];
  const clock = vi.spyOn(performance, "now").mockImplementation(() => done.length * msPerItem);
  onTestFinished(() => clock.mockRestore());
  const all = inSlices(items, (item) => done.push(item));
  for (let turn = 0; turn < 100; turn++) await Promise.resolve(); // The next slice needs a new task.
  expect(done.length).toBe(firstSlice);
  await all;
  expect(done).toEqual(items);
});
