import { existsSync } from "node:fs";
import type { AgentContext } from "../agents/context";
import { type Host, isInside, skrtPath } from "../base/host";
import { isObject, type JsonObject } from "../base/json";
import { readIfPresent } from "../base/read-file";
import type { Scaffold } from "../edits/change";
import { blockedMove } from "../edits/moves";
import { parseState } from "../store/state-file";
import { homeOfFormat1, patchesOfFormat1 } from "./format-1";
import { isShelf, isSwitch, type Patch } from "./patch";
import { folderId, projectOf, projectSkillName, readSetup, Setup, setupPath, type Wish } from "./setup";

/**
 * All that we have done to other programs' files on this machine and not taken back, with what is needed to take it
 * back.
 */
export interface State {
  patches: Patch[];
  /** The keys are the files' paths. */
  scaffolds: Record<string, Scaffold[]>;
  /** The folders that we made, which are removed once they are empty. */
  folders: string[];
  /** The patches come from format 1, which had no set-up, and their wishes have not been written to one yet. */
  predatesSetup?: boolean;
}

const FORMAT = 2;
/** The keys under which patches hold paths. A change's `value` and `text` must stay as they were written. */
const PATH_KEYS = new Set(["file", "from", "to", "shelved", "path", "realPath", "project", "folders"]);

export function statePath(host: Host): string {
  return skrtPath(host, "state", "parking.json");
}

/** The state has a backup, because without it skills on the shelf would not know where they came from. */
export function backupStatePath(host: Host): string {
  return `${statePath(host)}.spare`;
}

export function shelfPath(host: Host): string {
  return skrtPath(host, "shelf");
}

/** Throws for a damaged or newer file, which must then be left as it is. */
export function readState(context: AgentContext, path = statePath(context.host)): State {
  const backup = backupStatePath(context.host);
  const advice =
    path !== backup && existsSync(backup) ? `Delete it to go on from ${backup}.` : "Restore it or move it away.";
  const state = readStored(context, path, advice, (stored): State => {
    const { scaffolds, folders } = stored;
    const isFormat1 = stored.format === 1;
    const patches = isFormat1 ? patchesOfFormat1(context, stored) : stored.patches;
    if (!Array.isArray(patches) || !patches.every(isPatch) || !Array.isArray(folders) || !isObject(scaffolds))
      throw new Error("wrong shape");
    const predatesSetup = isFormat1 || stored.predatesSetup === true;
    return { patches, scaffolds: scaffolds as State["scaffolds"], folders, predatesSetup };
  });
  return state ?? (path === backup ? emptyState() : readState(context, backup));
}

export function emptyState(): State {
  return { patches: [], scaffolds: {}, folders: [] };
}

/** Reads the state or the record of a plan. If the home or this project has been renamed since, its paths follow. */
export function readStored<T>(
  context: AgentContext,
  path: string,
  advice: string,
  check: (stored: JsonObject) => T,
): T | undefined {
  const text = readIfPresent(path);
  if (text === undefined) return undefined;
  const relocate = (stored: JsonObject) => {
    const earlier = Array.isArray(stored.homes) ? stored.homes.map(String) : homeOfFormat1(text);
    return followProject(context, followMoves(stored, earlier, homesOf(context)));
  };
  return parseState(path, text, (stored) => check(relocate(stored)), advice, FORMAT);
}

/** Returns the text of the state, which has `patches`, or of a plan's record, which has `steps`. */
export function storedText(context: AgentContext, stored: Partial<State> & { steps?: { patch: Patch }[] }): string {
  const withProjectId = (patch: Patch) =>
    patch.project ? { ...patch, projectId: folderId(patch.project) ?? patch.projectId } : patch;
  const patches = stored.patches?.map(withProjectId);
  const steps = stored.steps?.map((step) => ({ ...step, patch: withProjectId(step.patch) }));
  return JSON.stringify({ ...stored, patches, steps, format: FORMAT, homes: homesOf(context) });
}

export function isPatch(value: unknown): value is Patch {
  if (!isObject(value) || typeof value.kind !== "string" || !Array.isArray(value.agents)) return false;
  const isChange = (change: unknown) => isObject(change) && typeof (change.file ?? change.from) === "string";
  return Array.isArray(value.changes) && value.changes.every(isChange);
}

/**
 * Reads the user's set-up. Where the file is missing, or the state is older than set-ups are, what is applied counts
 * as wished for. `unwritten` has those wishes, which the next plan writes down.
 */
export function readUserSetup(host: Host, state: State): { setup: Setup; unwritten: Wish[] } {
  const written = readSetup(setupPath(host), "user");
  const setup = written ?? new Setup("user");
  const applied =
    written && !state.predatesSetup ? [] : setupOf(state.patches.filter((patch) => !blockedMove(patch))).all();
  const unwritten = applied.filter(({ agent, key, value }) => !setup.has(agent, key, value));
  for (const { agent, key, value } of unwritten) setup.add(agent, key, value);
  return { setup, unwritten };
}

/** Returns the set-up that would ask for these patches. */
export function setupOf(patches: readonly Patch[]): Setup {
  const setup = new Setup("user");
  for (const patch of patches.filter(({ fromProjectFile }) => !fromProjectFile)) {
    for (const agent of patch.agents) {
      if (patch.kind === "hook") setup.add(agent, "connected", true);
      if (patch.kind === "plugin") setup.add(agent, "plugins", patch.name);
      if (isShelf(patch)) setup.add(agent, "shelved", patch.name);
      if (!isSwitch(patch)) continue;
      const isHidden = patch.position === "off" && patch.setting !== undefined;
      const list = patch.kind === "disabled" ? "disabled" : isHidden ? "hidden" : "parked";
      setup.add(agent, list, patch.project ? projectSkillName(patch) : patch.name);
    }
  }
  return setup;
}

/** Paths are stored both as they were reached and with their links resolved. */
function homesOf({ host, reader }: AgentContext): string[] {
  return [host.home, reader.realPath(host.home)];
}

function followProject(context: AgentContext, stored: JsonObject): JsonObject {
  const patches = [stored.patches, Array.isArray(stored.steps) && stored.steps.map((step) => step?.patch)].flat();
  const lost = patches.filter(isPatch).filter(({ project }) => project && !context.reader.exists(project));
  const here = lost.length > 0 ? projectOf(context) : undefined;
  const id = here && folderId(here);
  const earlier = lost.find(({ projectId }) => id && projectId === id)?.project;
  return here && earlier ? followMoves(stored, [earlier], [here]) : stored;
}

/** Rewrites each path below one of the `earlier` folders to lie below the folder in the same place of `now`. */
function followMoves(stored: JsonObject, earlier: readonly string[], now: readonly string[]): JsonObject {
  if (earlier.every((folder) => now.includes(folder))) return stored;
  const moved = (path: string) => {
    const at = earlier.findIndex((folder) => isInside(folder, path));
    return at < 0 ? path : now[at] + path.slice(earlier[at]?.length);
  };
  const visit = (value: unknown, key: string): unknown => {
    if (key === "value") return value;
    if (typeof value === "string") return PATH_KEYS.has(key) && value ? moved(value) : value;
    if (Array.isArray(value)) return value.map((item) => visit(item, key));
    if (!isObject(value)) return value;
    const members = Object.entries(value).map(([name, inner]) => [
      key === "scaffolds" ? moved(name) : name,
      visit(inner, name),
    ]);
    return Object.fromEntries(members);
  };
  return visit(stored, "") as JsonObject;
}
