import type { Embedder } from "../../src/embedding/embedder";
import type { Probes } from "../../src/ranking/intent";
import { parseRequest } from "../../src/ranking/parse";
import { NO_SKILL_SETS } from "./cases";
import { fitLine } from "./regression";
import type { Trial } from "./trials";

const TASK_SETS = ["requests", "typed"];

/** Fits the probes that read a request's intent from its vector. */
export async function fitProbes(embedder: Embedder, trials: readonly Trial[]): Promise<Probes> {
  const rows = [];
  for (const { set, lang, text, needs, installation } of trials) {
    // Nearly all cases in other languages are tasks, so with them a probe would learn the language.
    const counts =
      installation.kind === "whole" && lang === "en" && [...TASK_SETS, ...NO_SKILL_SETS, "sessions"].includes(set);
    const typed = counts && parseRequest(installation.index, text, "hook").text;
    if (typed) rows.push({ set, hasNeed: needs.length > 0, vector: await embedder.embedRequest(typed) });
  }
  return {
    standalone: fitLine(rows.map(({ vector, set }) => ({ vector, value: Number(TASK_SETS.includes(set)) }))),
    needsSkill: fitLine(
      rows.flatMap(({ vector, set, hasNeed }) => (set === "sessions" ? { vector, value: Number(hasNeed) } : [])),
    ),
  };
}
