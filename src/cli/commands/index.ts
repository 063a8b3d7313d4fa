import { constants, setPriority } from "node:os";
import type { Host } from "../../base/host";
import { buildIndex } from "../../library/indexing";
import { updateCounts } from "../../library/learning";
import { parseFlags } from "../command";
import { print, showProgress, warn } from "../terminal";

export const usage = `Usage: skrt index [--force]

Brings the index up to date, vectors and use counts included. Queries do this as they need to, so it is never required.
It can be interrupted, and goes on where it stopped.

  -f, --force    Ignore the cache
  --background   Run at low priority, without the provider, and stop if another process is indexing`;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags } = parseFlags(args, { force: { type: "boolean", short: "f" }, background: { type: "boolean" } }, 0);
  if (flags.background) setPriority(constants.priority.PRIORITY_LOW);
  const started = performance.now();
  const result = await buildIndex(host, {
    ...flags,
    provider: !flags.background,
    onProgress: showProgress,
    onWait: (message) => warn(`skrt: ${message}`),
  });
  if (!flags.background) await updateCounts(host);
  for (const notice of result.notices) warn(`skrt: ${notice}`);
  for (const { path, message } of result.problems) warn(`skrt: ${path}: ${message}`);
  if (!result.stored) return 1;
  print(
    `Indexed ${result.skills} skills from ${result.folders} directories in ${(performance.now() - started).toFixed(1)}ms`,
  );
  print(`Cache: ${result.cache}`);
  if (result.embedded > 0) print(`Embedded: ${result.embedded}`);
  return 0;
}
