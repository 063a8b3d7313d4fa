import { builtInEntry, standIn } from "../common/rows";
import type { Entry } from "../listing";

/** Codex writes its built-ins to disk when it starts. These are their descriptions' lengths in version 0.169.0. */
const MEASURED = new Map([
  ["imagegen", 570],
  ["openai-docs", 624],
  ["skill-creator", 106],
  ["skill-installer", 225],
]);

export function standIns(): Entry[] {
  return [...MEASURED].map(([name, length]) => builtInEntry(name, standIn(length)));
}
