import type { Host } from "../base/host";
import { cachedCatalogSummary } from "../library/skills";

/** Below this many skills, a command stays under 400 MB as it is. */
const MANY_SKILLS = 8000;
const GROWTH_PERCENT = 25;

/**
 * Runs a command that works through every skill. V8 lets garbage reach three times the live data before it collects,
 * so with very many skills, or before their number is known, we have it collect sooner.
 */
export async function withSmallHeap<T>(host: Host, work: () => Promise<T>): Promise<T> {
  if ((cachedCatalogSummary(host)?.skills ?? MANY_SKILLS) < MANY_SKILLS) return work();
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  try {
    return await work();
  } finally {
    // The bytecode that is cached at exit fits only a process with the same flags.
    setFlagsFromString("--heap-growing-percent=0");
  }
}
