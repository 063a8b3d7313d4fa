import { onTestFinished } from "vitest";
import { createScratch } from "./create-scratch";

export { DIST, type Scratch } from "./create-scratch";

/** A scratch home that is removed when the test ends. */
export function scratch(homeName?: string) {
  const made = createScratch(homeName);
  onTestFinished(made.remove);
  return made;
}
