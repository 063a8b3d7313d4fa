import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Poller } from "../../src/extension/poller";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function started(readStamp: () => Promise<string>) {
  const onChange = vi.fn(async () => {});
  const poller = new Poller({ readStamp, onChange, minWaitMs: () => 1000 });
  const seen = poller.markSeen();
  await vi.advanceTimersByTimeAsync(200);
  await seen;
  return { poller, onChange };
}

it("reports each change once, and nothing after it is disposed", async () => {
  let stamp = "a";
  const { poller, onChange } = await started(async () => stamp);
  await vi.advanceTimersByTimeAsync(5000);
  expect(onChange).toHaveBeenCalledTimes(0);
  stamp = "b";
  await vi.advanceTimersByTimeAsync(5000);
  poller.dispose();
  stamp = "c";
  await vi.advanceTimersByTimeAsync(5000);
  expect(onChange).toHaveBeenCalledTimes(1);
});

it("goes on after a failure, and reports its start and its end", async () => {
  const read = vi.fn(async () => "a");
  const { onChange } = await started(read);
  read.mockRejectedValueOnce(new Error("gone")).mockRejectedValueOnce(new Error("gone"));
  await vi.advanceTimersByTimeAsync(9000);
  expect(onChange).toHaveBeenCalledTimes(2);
});

it("looks less often where looking is slow", async () => {
  const read = vi.fn(() => new Promise<string>((done) => setTimeout(done, 200, "a")));
  await started(read);
  await vi.advanceTimersByTimeAsync(5000);
  read.mockClear();
  await vi.advanceTimersByTimeAsync(61_200);
  expect(read).toHaveBeenCalledTimes(6);
});
