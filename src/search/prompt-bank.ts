import { join } from "node:path";
import { Pack, type Section } from "../cache/pack";
import { BUNDLED_FILES, modelFolder } from "../embedding/local/layout";
import { meanVector } from "../embedding/vectors";
import type { Family } from "../ranking/closeness";
import { dotRow, rowsIn, toBytes, toRows } from "./byte-vector";

/** The vector to compare skills with, and how much more the request is like a task than like an ordinary prompt. */
export type Aim = (request: Float32Array) => { probe: Float32Array; task: number };

/** How much of what ordinary prompts share is taken out of a request. Skills that resemble any prompt lose most by it. */
const ORDINARY_SHARE = 0.6;
/** Higher lets only a request's nearest prompts count, and lower all alike. It suits how widely the model's cosines range. */
const SHARPNESS = { multilingual: 45, minilm: 10 };

/** The vectors of prompts that need no skill and of prompts that set a task, as the build stores them beside a model. */
export function bankSections(
  ordinary: readonly Float32Array[],
  tasks: readonly Float32Array[],
): Record<string, Section> {
  const mean = meanVector(ordinary);
  return { ...toRows([...ordinary, ...tasks].map(toBytes)), mean, ordinary: String(ordinary.length) };
}

/** Only a bundled model has a bank. */
export function openBank(installDir: string, family: Family): Aim {
  if (family === "other") return (probe) => ({ probe, task: 0 });
  const path = join(modelFolder(installDir, family), BUNDLED_FILES.bank);
  const pack = Pack.open(path);
  if (!pack) throw new Error(`${path} is missing or damaged.`);
  const rows = rowsIn(pack);
  const mean = pack.numbers("mean", Float32Array);
  const ordinary = pack.json<number>("ordinary");
  const sharpness = SHARPNESS[family];
  const nearness = (request: Float32Array, from: number, to: number) => {
    let total = 0;
    for (let row = from; row < to; row++) total += Math.exp(sharpness * dotRow(request, rows, row));
    return Math.log(total / (to - from)) / sharpness;
  };
  return (request) => ({
    probe: request.map((value, at) => value - ORDINARY_SHARE * (mean[at] ?? 0)),
    task: nearness(request, ordinary, rows.scales.length) - nearness(request, 0, ordinary),
  });
}
