import { basename, dirname } from "node:path";
import { type FoundSkill, type WalkRules, walkSkills } from "../../skills/walk";
import type { Entry, Inventory, Plugin, ScanContext, Scope, SkillRules } from "../listing";
import {
  AUTHOR_OFF,
  DORMANT,
  type EntryVisibility,
  FULL,
  isLoaded,
  NAME_ONLY,
  PLUGIN_OFF,
  SHADOWED,
  SWITCHED_OFF,
  UNREADABLE,
} from "../visibility";
import { FAULT_NOTES, type ParsedSkill } from "./parsed-skill";

type Origin = Pick<Entry, "scope" | "plugin" | "pluginRoot">;

/** Gathers one agent's inventory, folder by folder. */
export class InventoryBuilder {
  readonly inventory: Inventory = { entries: [], roots: [], plugins: [], problems: [] };

  constructor(
    readonly context: ScanContext,
    private readonly agent: SkillRules,
  ) {}

  /** Finds the entries of a skills folder, without adding them. A folder that is named twice is searched once. */
  root(path: string, scope: Scope): Entry[] {
    if (this.inventory.roots.some((root) => root.path === path)) return [];
    this.inventory.roots.push({ path, scope });
    return this.search(path, { scope }, this.agent.walk);
  }

  /** Finds the entries of one of a plugin's skills folders, without adding them. */
  pluginRoot(path: string, plugin: Plugin, rules = this.agent.walk, read = this.agent.read): Entry[] {
    return this.search(path, { scope: "plugin", plugin: plugin.id, pluginRoot: path }, rules, read);
  }

  entry(file: Pick<FoundSkill, "path" | "realPath">, origin: Origin, read = this.agent.read): Entry {
    const folder = basename(dirname(file.path));
    const document = this.context.documents.get(file.realPath);
    const parsed = document && read({ document, folder, text: () => this.context.reader.text(file.realPath) ?? "" });
    return {
      name: parsed?.name || folder,
      ...(parsed?.alias ? { alias: parsed.alias } : {}),
      description: parsed?.description ?? "",
      ...(parsed?.whenToUse ? { whenToUse: parsed.whenToUse } : {}),
      kind: "skill",
      path: file.path,
      realPath: file.realPath,
      ...origin,
      ...visibilityOf(parsed),
    };
  }

  add(entries: readonly Entry[]): void {
    for (const entry of entries) this.inventory.entries.push(entry);
  }

  /** Records a plugin with its entries, which are switched off with it. */
  addPlugin(plugin: Plugin, entries: readonly Entry[]): void {
    this.inventory.plugins.push(plugin);
    if (!plugin.enabled) for (const entry of entries) demote(entry, PLUGIN_OFF, `${plugin.id} is not enabled`);
    this.add(entries);
  }

  private search(root: string, origin: Origin, rules: WalkRules, read = this.agent.read): Entry[] {
    const { found, problems } = walkSkills(this.context.reader, root, rules);
    for (const problem of problems) this.inventory.problems.push(problem);
    return found.map((file) => {
      const entry = this.entry(file, origin, read);
      if (file.linkedFile && this.agent.skipsLinkedFiles) demote(entry, UNREADABLE, "its SKILL.md is a link");
      return entry;
    });
  }
}

/**
 * Of several reasons not to list an entry, the later one here is reported, because undoing an earlier one would not
 * help.
 */
const PRECEDENCE: readonly EntryVisibility[] = [
  FULL,
  NAME_ONLY,
  DORMANT,
  PLUGIN_OFF,
  SWITCHED_OFF,
  AUTHOR_OFF,
  SHADOWED,
  UNREADABLE,
];

export function demote(entry: Entry, to: EntryVisibility, note: string): void {
  const rank = ({ shown, reason, disabledBy }: EntryVisibility) =>
    PRECEDENCE.findIndex((each) => each.shown === shown && each.reason === reason && each.disabledBy === disabledBy);
  if (rank(to) > rank(entry)) Object.assign(entry, to, { note });
}

/** Of entries that share a name or a file, only the first that loads stays. Disabled plugins take no part. */
export function shadowLater(entries: readonly Entry[], key: "name" | "realPath", plugins: Plugin[] = []): void {
  const disabled = new Set(plugins.filter((plugin) => !plugin.enabled).map((plugin) => plugin.id));
  const winners = new Map<string, Entry>();
  for (const entry of entries) {
    if (!isLoaded(entry) || disabled.has(entry.plugin ?? "")) continue;
    const winner = winners.get(entry[key]);
    if (!winner) winners.set(entry[key], entry);
    else if (winner.realPath === entry.realPath) demote(entry, SHADOWED, `the same file loads as ${winner.path}`);
    else demote(entry, SHADOWED, `${winner.path} has the same name`);
  }
}

export const isHidden = (folder: string): boolean => folder.startsWith(".");

function visibilityOf(parsed: ParsedSkill | undefined): EntryVisibility & Pick<Entry, "note" | "misread"> {
  if (!parsed) return { ...UNREADABLE, note: "the file cannot be read" };
  if (!parsed.loads) return { ...UNREADABLE, note: parsed.faults.map((fault) => FAULT_NOTES[fault]).join("; ") };
  if (parsed.manual) return { ...AUTHOR_OFF, note: "it has disable-model-invocation" };
  if (parsed.dormant) return { ...DORMANT, note: parsed.dormant };
  return parsed.misread ? { ...FULL, misread: true, note: parsed.misread } : FULL;
}
