/**
 * Runs `work` one at a time. However many calls come during a run, one more run follows it, and their promise
 * settles when that one ends.
 */
export function serial(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= running.then(() => {
      next = undefined;
      return work();
    });
    running = next.catch(() => {});
    return next;
  };
}
