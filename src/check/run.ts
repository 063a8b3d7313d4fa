import { AGENTS, chooseAgents } from "../agents";
import type { ScanContext } from "../agents/listing";
import { byCodeUnits } from "../base/collections";
import { expandPath, type Host } from "../base/host";
import { Reader } from "../cache/reader";
import { remember } from "../cache/remember";
import { StoredDocuments } from "../catalog/stored-documents";
import { MAX_SKILL_BYTES } from "../skills/document";
import { Documents } from "../skills/documents";
import { readConfig } from "../store/config";
import { type Audience, checkContent } from "./content";
import { checkCompeting, checkCutTriggers } from "./description-rules";
import { type AgentRules, type CheckReport, type Finding, fileFinding, idsOf } from "./finding";
import { gatherInstalled } from "./gather-installed";
import { contextWithoutHome, conventionalPlace, conventionsOf, gatherPaths } from "./gather-paths";
import { checkLayout, describeFile, type PlacedFile, searchReaches } from "./layout";
import { checkBudgets, checkClashes, type Inventories } from "./listings";
import { SkillText } from "./skill-text";

interface CheckOptions {
  /** Skill files, or folders to search. With any given, the home folder plays no part. */
  paths?: string[];
  /** The ids of the agents to check for. By default those found, or with paths, all. */
  agents?: string[];
  /** Whether a listing that overflows an agent's budget is an error too. */
  budget?: boolean;
  model?: string;
}

export async function checkSkills(host: Host, options: CheckOptions = {}): Promise<CheckReport> {
  // A check of paths must not touch the cache in the home folder, and a budget depends on the time and on transcripts.
  if (options.paths?.length || options.budget || options.model) return runChecks(host, new Reader(host.env), options);
  return remember(host, cacheKey(host, "check", options.agents), (reader) => runChecks(host, reader, options));
}

function cacheKey(host: Host, name: string, agents?: string[]): string[] {
  return [name, host.cwd, JSON.stringify([host.otherProjects, agents, readConfig(host).skillDirs])];
}

/** Finds the skills to check, and the agents to check them for. */
async function gather(host: Host, reader: Reader, options: CheckOptions) {
  const { paths = [], agents = [] } = options;
  const hasPaths = paths.length > 0;
  const context = hasPaths
    ? contextWithoutHome(host)
    : { host, reader, documents: new Documents(reader, new StoredDocuments(host)) };
  const allAgents = await loadAgentRules();
  const wanted = hasPaths && agents.length === 0 ? [] : chooseAgents(context, agents).map(({ id }) => id);
  const chosen = allAgents.filter(({ id }) => wanted.length === 0 || wanted.includes(id));
  const absolute = paths.map((path) => expandPath(host, path));
  const input = hasPaths
    ? gatherPaths(context, absolute, conventionsOf(host, allAgents), { chosen, named: agents.length > 0 })
    : gatherInstalled(context, { chosen, allAgents }, readConfig(host).skillDirs);
  return { context, allAgents, chosen, input };
}

async function runChecks(host: Host, reader: Reader, options: CheckOptions): Promise<CheckReport> {
  const { paths = [], agents = [] } = options;
  const hasPaths = paths.length > 0;
  const { context, allAgents, chosen, input } = await gather(host, reader, options);
  const files = distinctSkillFiles(context, input.files);
  // Skills that are given by path are about to be shared, so their text must suit every agent.
  const audience = (readers: AgentRules[]) => ({
    readers: hasPaths ? chosen : chosen.filter((agent) => readers.includes(agent)),
    allAgents,
    strict: hasPaths && agents.length === 0,
  });
  const budgets = checkBudgets(context, options.budget ? input.inventories : new Map(), options.model);
  const problems = [
    ...input.problems,
    ...input.files.flatMap((placed) => checkLayout(context.reader, placed)),
    ...files.flatMap(({ path, readers }) => checkFile(context, path, audience(readers))),
    ...(await checkAcrossSkills(context, input.inventories, options)),
    ...budgets.problems,
  ];
  return { skills: files.length, agents: idsOf(chosen), problems: inFileOrder(problems), budgets: budgets.budgets };
}

/** Finds what depends on the other skills that an agent lists. */
async function checkAcrossSkills(
  context: ScanContext,
  inventories: Inventories,
  { paths = [], model }: CheckOptions = {},
): Promise<Finding[]> {
  // A listing also reads transcripts, which change on every turn and hardly move a cut, so the cache does not track them.
  const untracked = { host: context.host, reader: new Reader(context.host.env) };
  return [
    ...checkClashes(context, inventories),
    ...(await checkCompeting(context, inventories, { caches: paths.length === 0 })),
    ...checkCutTriggers(untracked, inventories, model),
  ];
}

/**
 * Checks the unsaved text of one skill file. An installed skill gets the findings that `checkSkills` would give it
 * once saved. Any other is checked for the agents that read a folder like its own, or else for all.
 */
export async function checkText(host: Host, path: string, text: string): Promise<Finding[]> {
  const allAgents = await loadAgentRules();
  const reader = new Reader(host.env);
  const checkFor = (readers: readonly AgentRules[]) =>
    checkContent(reader, { file: path, text }, { readers, allAgents, strict: false });
  const installed = await remember(host, cacheKey(host, "installed"), (tracked) => describeInstalled(host, tracked));
  const known = installed[reader.realPath(path)];
  if (known) {
    const [saved, edited] = [new SkillText(reader.text(path) ?? ""), new SkillText(text)];
    // A finding that compares the skill with others holds until the field that it is about is edited.
    const acrossSkills = known.acrossSkills.flatMap((finding) => {
      const key = finding.code.startsWith("name") ? "name" : "description";
      const isUnchanged = saved.field(key)?.written === edited.field(key)?.written;
      return isUnchanged ? { ...finding, ...edited.position(edited.spanOf(key)) } : [];
    });
    const content = checkFor(allAgents.filter(({ id }) => known.readers.includes(id)));
    return inFileOrder([...known.layout, ...content, ...acrossSkills].map((finding) => ({ ...finding, file: path })));
  }
  const place = conventionalPlace(conventionsOf(host, allAgents), path);
  const placed = { ...describeFile(reader, path), root: place?.root, readers: place?.readers ?? allAgents };
  const layout = placed.kind === "broken-link" ? [] : checkLayout(reader, placed);
  return inFileOrder([...layout, ...checkFor(placed.readers)]);
}

/** What only a look at all skills can tell about one of them. */
interface InstalledFile {
  /** The ids of the agents on this machine that read it. */
  readers: string[];
  layout: Finding[];
  acrossSkills: Finding[];
}

/** Returns each installed skill file by its real path. */
async function describeInstalled(host: Host, reader: Reader): Promise<Record<string, InstalledFile>> {
  const { context, input } = await gather(host, reader, {});
  const files: Record<string, InstalledFile> = {};
  function at(path: string): InstalledFile {
    const realPath = reader.realPath(path);
    files[realPath] ??= { readers: [], layout: [], acrossSkills: [] };
    return files[realPath];
  }
  // The skills of a plugin that is switched off are in no folder that is searched, but they still belong to its agent.
  for (const [{ id }, { entries }] of input.inventories)
    for (const { path, plugin } of entries) if (path && plugin) at(path).readers.push(id);
  for (const { path, readers } of distinctSkillFiles(context, input.files))
    at(path).readers.push(...idsOf(readers.filter((agent) => input.inventories.has(agent))));
  for (const finding of input.files.flatMap((placed) => checkLayout(reader, placed)))
    at(finding.file).layout.push(finding);
  for (const finding of await checkAcrossSkills(context, input.inventories))
    at(finding.file).acrossSkills.push(finding);
  return files;
}

/** A file that is linked into several places is checked once, for the readers of them all. */
function distinctSkillFiles(
  { reader }: ScanContext,
  found: readonly PlacedFile[],
): { path: string; readers: AgentRules[] }[] {
  const files = new Map<string, { path: string; readers: AgentRules[] }>();
  for (const placed of found.filter(({ kind }) => kind === "skill" || kind === "misnamed")) {
    const file = files.get(reader.realPath(placed.path)) ?? { path: placed.path, readers: [] };
    files.set(reader.realPath(placed.path), file);
    file.readers.push(...placed.readers.filter((agent) => searchReaches(agent, placed)));
  }
  return [...files.values()];
}

function checkFile({ reader, documents }: ScanContext, file: string, audience: Audience): Finding[] {
  const isHuge = (reader.stat(file)?.size ?? 0) > MAX_SKILL_BYTES;
  const text = isHuge ? undefined : reader.text(file);
  if (text !== undefined)
    return checkContent(reader, { file, text, parsed: documents.known[reader.realPath(file)]?.document }, audience);
  const message = isHuge
    ? `The file is over ${MAX_SKILL_BYTES / 1e6} MB, too large to check.`
    : "The file cannot be read.";
  return [fileFinding({ code: "unreadable", severity: "error", message, file, agents: idsOf(audience.readers) })];
}

function inFileOrder(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => byCodeUnits(a.file, b.file) || a.line - b.line || a.column - b.column);
}

function loadAgentRules(): Promise<AgentRules[]> {
  return Promise.all(
    AGENTS.map(async ({ id, title, listing }) => {
      const { renderer, discovery } = await listing();
      const { rules, inventory } = await discovery();
      return { id, title, rules, inventory, renderer };
    }),
  );
}
