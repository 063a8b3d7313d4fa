import { readFileSync } from "node:fs";
import type { NoSkillHead } from "../../src/embedding/embedder";
import { addProduct } from "./matrix";
import { readSafetensors, type Weights } from "./safetensors";

/** Returns the publisher's weights with the low-rank update in `file` added, and the head that was trained with it. */
export function applyTuning(published: Weights, file: string): { weights: Weights; noSkill: NoSkillHead } {
  const update = readSafetensors(readFileSync(file));
  const tuned = (name: string) => addProduct(published.get(name), update.get(`${name}.up`), update.get(`${name}.down`));
  return {
    weights: { has: published.has, get: (name) => (update.has(`${name}.up`) ? tuned(name) : published.get(name)) },
    noSkill: { vector: update.get("no_skill.vector").values, bias: update.get("no_skill.bias").values[0] ?? 0 },
  };
}
