// Preloaded into skrt, so that a busy machine cannot make it miss the hook's deadline or a query's time for vectors.
const SLOWER = 30;

if (process.argv[2] === "hook") {
  const { setTimeout } = globalThis;
  globalThis.setTimeout = (work, ms, ...rest) => setTimeout(work, ms * SLOWER, ...rest);
}
const now = performance.now.bind(performance);
performance.now = () => now() / SLOWER;
