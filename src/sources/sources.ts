import { UserError } from "../base/errors";
import { expandPath, type Host } from "../base/host";
import { isObject } from "../base/json";
import { storedPath } from "../catalog/settings";
import { readConfig, type Source } from "../store/config";
import { editConfig } from "../store/config-write";
import { checkoutProblem } from "./checkout";
import { type SourceUpdate, updateSource } from "./update-source";

export interface UpdateOptions {
  /** If a name is given, only that source is updated. */
  name?: string;
  dryRun?: boolean;
  reindex?: boolean;
  onStart?(name: string): void;
  onDone?(update: SourceUpdate): void;
}

export function listSources(host: Host): Source[] {
  return readConfig(host).sources;
}

/** Registers a checkout that the user has made. A name that is taken changes nothing. */
export async function addSource(
  host: Host,
  source: { name: string; path: string; install?: string[]; reindex?: boolean },
): Promise<{ added: boolean; problem?: string }> {
  const { install = [], reindex = false } = source;
  const name = source.name.trim();
  if (name === "") throw new UserError("A source needs a name.");
  if (/^([a-z][a-z+]+:\/\/|[\w.-]+@[\w.-]+:)/.test(source.path)) {
    throw new UserError("A source is a folder on this machine. Clone the repository, then add the clone's path.");
  }
  const path = storedPath(host, source.path);
  const added = await editConfig(host, (draft) => {
    if (draft.list("sources").some(isCalled(name))) return false;
    draft.add("sources", { name, path, ...(install.length > 0 && { install }), ...(reindex && { reindex }) });
    return true;
  });
  return { added, problem: added ? checkoutProblem(expandPath(host, path)) : undefined };
}

/** The checkout itself stays. */
export function removeSource(host: Host, name: string): Promise<boolean> {
  return editConfig(host, (draft) => draft.remove("sources", isCalled(name)));
}

/** Takes the sources in turn and carries on past a failure. `reindex` says whether the caller should now rebuild. */
export async function updateSources(
  host: Host,
  options: UpdateOptions = {},
): Promise<{ sources: SourceUpdate[]; reindex: boolean }> {
  const { name, dryRun = false } = options;
  const config = readConfig(host);
  const chosen = config.sources.filter((source) => name === undefined || source.name === name);
  if (name !== undefined && chosen.length === 0) {
    throw new UserError(`No source is called "${name}". Run \`skrt source list\` to see them all.`);
  }
  const sources: SourceUpdate[] = [];
  for (const source of chosen) {
    options.onStart?.(source.name);
    const update = await updateSource(host, config, source, dryRun);
    options.onDone?.(update);
    sources.push(update);
  }
  const moved = sources.some(({ from, to, commands }) => to !== undefined && (to !== from || commands.length > 0));
  const wanted = moved && chosen.some((source) => source.reindex && !source.disabled);
  return { sources, reindex: !dryRun && (options.reindex || wanted) };
}

function isCalled(name: string): (source: unknown) => boolean {
  return (source) => isObject(source) && source.name === name;
}
