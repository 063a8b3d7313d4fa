import { setImmediate as turn } from "node:timers/promises";
import { expect, it } from "vitest";
import { serial } from "../../src/extension/serial";

it("follows a run with one more, however many calls came during it", async () => {
  const finishers: (() => void)[] = [];
  const run = serial(() => new Promise((finish) => finishers.push(finish)));
  void run();
  await turn();
  const later = Promise.all([run(), run(), run()]);
  await turn();
  expect(finishers).toHaveLength(1);
  finishers[0]?.();
  await turn();
  finishers[1]?.();
  await later;
  expect(finishers).toHaveLength(2);
});

it("goes on after a failure", async () => {
  const outcomes = [() => Promise.reject(new Error("first")), () => Promise.resolve()];
  const run = serial(async () => outcomes.shift()?.());
  await expect(run()).rejects.toThrow("first");
  await expect(run()).resolves.toBeUndefined();
});
