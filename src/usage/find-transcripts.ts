import { readdirSync } from "node:fs";
import { sep } from "node:path";
import type { Transcripts } from "../agents/history";
import { codeOf } from "../base/errors";

/** Deeper than any agent nests its transcripts. It also ends a loop of links. */
const MAX_DEPTH = 7;

export function findTranscripts(
  places: Transcripts["places"],
  onUnreadable: (path: string, error: unknown) => void,
): string[] {
  const files: string[] = [];
  for (const [root, ...steps] of places) visit(root, steps, 0);
  return files;

  function visit(folder: string, steps: string[], depth: number): void {
    const [step, ...rest] = steps;
    for (const entry of list(folder)) {
      const path = folder + sep + entry.name;
      if (/\.jsonl(\.zst)?$/.test(entry.name)) {
        if (step === undefined || step === "**") files.push(path);
      } else if (!entry.isFile() && depth < MAX_DEPTH) {
        if (step === "**") visit(path, steps, depth + 1);
        else if (step === "*" || step === entry.name.toLowerCase()) visit(path, rest, depth + 1);
      }
    }
  }

  function list(folder: string) {
    try {
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") onUnreadable(folder, error);
      return [];
    }
  }
}
