const BAR_CELLS = 24;

/** Draws embedding progress on stderr, when that is a terminal, and clears the line at the end. */
export function showProgress(done: number, total: number): void {
  if (!process.stderr.isTTY) return;
  const filled = Math.round((BAR_CELLS * done) / total);
  const bar = `Embedding skills ${"█".repeat(filled)}${"░".repeat(BAR_CELLS - filled)} ${done}/${total}`;
  process.stderr.write(`\r\x1b[K${done < total ? bar : ""}`);
}
