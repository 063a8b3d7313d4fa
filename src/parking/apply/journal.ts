import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { AgentContext } from "../../agents/context";
import { type Host, skrtPath } from "../../base/host";
import { replaceFile } from "../../edits/update-file";
import { patchOfClaim } from "../../setup/format-1";
import { setupPath } from "../../setup/setup";
import { isPatch, readStored, setupOf, storedText } from "../../setup/state";
import type { PlanRequest, Step } from "../plan/plan";
import { wishSteps } from "../plan/wishes";

/** A plan as it was carried out. It is written before the first change, so that a killed plan can be undone too. */
export interface PlanRecord {
  id: string;
  /** Its place in the order of plans. */
  number: number;
  title: string;
  request: PlanRequest;
  steps: Step[];
  finished: boolean;
}

const RECORDS_KEPT = 100;

/** Throws if it is damaged. */
export function lastRecord(context: AgentContext): PlanRecord | undefined {
  const number = recordNumbers(context.host).at(-1);
  if (number === undefined) return undefined;
  const advice = "Delete it to go on: only the undo of that plan is lost.";
  return readStored(context, recordPath(context.host, number), advice, (stored) => {
    const record = stored as unknown as PlanRecord;
    const steps = stored.format === 1 ? stepsOfFormat1(context, stored.steps) : record.steps;
    if (!steps.every(({ patch, changes }) => isPatch(patch) && Array.isArray(changes))) throw new Error("wrong shape");
    return { ...record, number, steps };
  });
}

export function saveRecord(context: AgentContext, record: PlanRecord): void {
  replaceFile(recordPath(context.host, record.number), storedText(context, record), { mode: 0o600 });
}

export function deleteRecord(host: Host, number: number): void {
  rmSync(recordPath(host, number), { force: true });
}

/** Makes room for one more record, and gives its number. */
export function nextRecordNumber(host: Host): number {
  const numbers = recordNumbers(host);
  mkdirSync(recordsFolder(host), { recursive: true });
  for (const old of numbers.slice(0, 1 - RECORDS_KEPT)) deleteRecord(host, old);
  return (numbers.at(-1) ?? 0) + 1;
}

/** Format 1 had no set-up, so a plan gets the wishes that it would make today. Its undo then takes those back too. */
function stepsOfFormat1(context: AgentContext, stored: unknown): Step[] {
  const steps = (stored as (Step & { claim: unknown; mends?: boolean })[]).map(
    ({ claim, mends, ...step }): Step => ({ ...step, patch: patchOfClaim(context, claim), repairs: mends }),
  );
  const wishes = (op: Step["op"]) =>
    setupOf(steps.flatMap((step) => (step.op === op && !step.repairs && !step.unrecorded ? step.patch : [])));
  return [...wishSteps(setupPath(context.host), wishes("remove"), wishes("add")), ...steps];
}

function recordPath(host: Host, number: number): string {
  return join(recordsFolder(host), `${number}.json`);
}

function recordsFolder(host: Host): string {
  return skrtPath(host, "state", "plans");
}

function recordNumbers(host: Host): number[] {
  const names = existsSync(recordsFolder(host)) ? readdirSync(recordsFolder(host)) : [];
  return names.flatMap((name) => (/^\d+\.json$/.test(name) ? Number.parseInt(name, 10) : [])).sort((a, b) => a - b);
}
