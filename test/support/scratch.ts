import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createScratch } from "./create-scratch";

export { DIST, type Scratch } from "./create-scratch";

/** For the environment of a `skrt` whose answer must not depend on how quick the machine is. */
export const UNHURRIED = { NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, "unhurried.cjs"))}` };

/** A scratch home that is removed when the test ends. */
export function scratch(homeName?: string) {
  const made = createScratch(homeName, UNHURRIED);
  onTestFinished(made.remove);
  return made;
}
