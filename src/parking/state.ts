import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import type { Entry } from "../agents/listing";
import {
  AUTHOR_OFF,
  DORMANT,
  type EntryVisibility,
  FULL,
  NAME_ONLY,
  PLUGIN_OFF,
  SHADOWED,
  SWITCHED_OFF,
  UNREADABLE,
} from "../agents/visibility";
import { type Host, skrtPath } from "../base/host";
import { readIfPresent } from "../base/read-file";
import type { Scaffold } from "../edits/change";
import { parkingStatePath, spareStatePath } from "../store/parked";
import { parseState } from "../store/state-file";
import type { Claim, PlanRequest, Step } from "./plan/plan";

/** All that we have done to other programs' files and not taken back. */
export interface State {
  claims: Claim[];
  /** By file. */
  scaffolds: Record<string, Scaffold[]>;
  /** Folders that we made, which go when they are empty. */
  folders: string[];
}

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

const FORMAT = 1;

const text = v.string();
const ChangeShape = v.variant("kind", [
  v.looseObject({ kind: v.picklist(["key", "item"]), file: text, at: v.array(text), syntax: text }),
  v.looseObject({ kind: v.literal("file"), file: text, text }),
  v.looseObject({ kind: v.literal("move"), from: text, to: text }),
]);
const claimed = { key: text, changes: v.array(ChangeShape) };
const ClaimShape = v.variant("kind", [
  v.looseObject({ ...claimed, kind: v.picklist(["parked", "disabled"]), agent: text, name: text, path: text }),
  v.looseObject({ ...claimed, kind: v.literal("plugin"), agent: text, id: text, unlisted: v.array(text) }),
  v.looseObject({
    ...claimed,
    kind: v.picklist(["shelved", "handed"]),
    name: text,
    path: text,
    agents: v.array(text),
    entries: v.array(v.looseObject({ agent: text, entry: v.looseObject({ path: text }) })),
  }),
  v.looseObject({ ...claimed, kind: v.picklist(["hook", "router"]), agent: text }),
  v.looseObject({ ...claimed, kind: v.literal("command") }),
]);
const StateShape = v.object({
  skills: v.array(ClaimShape),
  plugins: v.array(ClaimShape),
  shelved: v.array(ClaimShape),
  handed: v.array(ClaimShape),
  others: v.array(ClaimShape),
  scaffolds: v.record(text, v.array(v.looseObject({ at: v.array(text) }))),
  folders: v.array(text),
});
const RecordShape = v.looseObject({
  id: text,
  number: v.number(),
  title: text,
  steps: v.array(
    v.looseObject({ op: v.picklist(["add", "remove"]), claim: ClaimShape, changes: v.array(ChangeShape) }),
  ),
});

/** Throws for a damaged or newer file, which must then be left as it is. */
export function readState(host: Host): State {
  const path = parkingStatePath(host);
  const spare = spareStatePath(host);
  const advice = "Restore it or move it away.";
  const stored =
    load(path, StateShape, existsSync(spare) ? `Delete it to go on from ${spare}.` : advice) ??
    load(spare, StateShape, advice);
  if (!stored) return { claims: [], scaffolds: {}, folders: [] };
  const { skills, plugins, shelved, handed, others, ...rest } = stored;
  const state = { ...rest, claims: [...others, ...skills, ...plugins, ...shelved, ...handed] } as unknown as State;
  for (const claim of state.claims) if ("entries" in claim) for (const { entry } of claim.entries) upgradeEntry(entry);
  return state;
}

/** The first release stored the visibility of a moved skill's entry as one word. */
function upgradeEntry(entry: Entry & { status?: string }): void {
  const visibilities: Record<string, EntryVisibility> = {
    on: FULL,
    "name-only": NAME_ONLY,
    off: SWITCHED_OFF,
    manual: AUTHOR_OFF,
    "plugin-off": PLUGIN_OFF,
    shadowed: SHADOWED,
    dormant: DORMANT,
    unreadable: UNREADABLE,
  };
  if (entry.status) Object.assign(entry, visibilities[entry.status], { status: undefined });
}

/** The lists are split as `readParked` reads them. */
export function stateText({ claims, scaffolds, folders }: State): string {
  const of = (...kinds: Claim["kind"][]) => claims.filter(({ kind }) => kinds.includes(kind));
  return JSON.stringify({
    format: FORMAT,
    skills: of("parked"),
    plugins: of("plugin"),
    shelved: of("shelved"),
    handed: of("handed"),
    others: of("disabled", "hook", "router", "command"),
    scaffolds: Object.fromEntries(Object.entries(scaffolds).filter(([, list]) => list.length > 0)),
    folders,
  });
}

export function lastRecord(host: Host): PlanRecord | undefined {
  const number = recordNumbers(host).at(-1);
  const advice = "Delete it to go on: only the undo of that plan is lost.";
  return number === undefined
    ? undefined
    : (load(recordPath(host, number), RecordShape, advice) as PlanRecord | undefined);
}

export function recordText(record: PlanRecord): string {
  return JSON.stringify({ ...record, format: FORMAT });
}

export function recordPath(host: Host, number: number): string {
  return join(recordsFolder(host), `${number}.json`);
}

const RECORDS_KEPT = 100;

/** Makes room for one more record, and gives its number. */
export function nextRecordNumber(host: Host): number {
  const numbers = recordNumbers(host);
  const next = (numbers.at(-1) ?? 0) + 1;
  mkdirSync(dirname(recordPath(host, next)), { recursive: true });
  for (const old of numbers.slice(0, 1 - RECORDS_KEPT)) rmSync(recordPath(host, old), { force: true });
  return next;
}

function recordsFolder(host: Host): string {
  return skrtPath(host, "state", "plans");
}

function recordNumbers(host: Host): number[] {
  const names = existsSync(recordsFolder(host)) ? readdirSync(recordsFolder(host)) : [];
  return names.flatMap((name) => (/^\d+\.json$/.test(name) ? Number.parseInt(name, 10) : [])).sort((a, b) => a - b);
}

function load<Shape extends v.GenericSchema>(
  path: string,
  shape: Shape,
  advice: string,
): v.InferOutput<Shape> | undefined {
  const stored = readIfPresent(path);
  return stored === undefined ? undefined : parseState(path, stored, (value) => v.parse(shape, value), advice);
}
