// Most changes to a library are edits to the body or the description of a skill. They alter neither which skills exist
// nor who loads them, so the catalog is amended without a scan. Whenever that is in doubt, the caller scans.

import { basename, dirname } from "node:path";
import { AGENTS } from "../agents";
import type { ParsedSkill } from "../agents/common/parsed-skill";
import type { Inventory, SkillRules } from "../agents/listing";
import { cacheName, fingerprint } from "../base/fingerprint";
import { type Host, VERSION } from "../base/host";
import { Pack, type Section } from "../cache/pack";
import { Reader } from "../cache/reader";
import { type ChangedPath, restamped } from "../cache/trail";
import type { SkillDocument } from "../skills/document";
import { Documents } from "../skills/documents";
import { whyUnreadable } from "./scan";
import { type CatalogSummary, groupKey, type Skill } from "./skill";
import { StoredDocuments } from "./stored-documents";

interface Edit {
  /** Its position among the groups of copies. */
  group: number;
  /** The skill as the catalog has it. */
  skill: Skill;
  before: SkillDocument;
  after: SkillDocument;
}

/** Returns the sections by which `applyEdits` later finds an edited skill without decoding the others. */
export function lookupSections(reader: Reader, groups: readonly Skill[][]): Record<string, Section> {
  return {
    // An edit to one of several copies splits their group, so those are never found.
    realPaths: groups.map(([skill, other]) => (other ? "" : skill?.realPath)).join("\0"),
    hashes: groups.map(([skill]) => skill?.hash).join(" "),
    folderKeys: Float64Array.from(groups, ([skill]) => folderKey(reader, dirname(skill?.path ?? ""))),
  };
}

/** Projects with the same skills share the keyword index of this name. */
export function keywordsName(groupKeys: Float64Array): string {
  return cacheName([VERSION, Buffer.from(groupKeys.slice().buffer).toString("latin1")]);
}

/** Stores and returns the catalog that a scan would now give, or returns undefined if the changes need a scan. */
export async function applyEdits(
  host: Host,
  { path, pack }: { path: string; pack: Pack },
  changed: readonly ChangedPath[],
): Promise<Pack | undefined> {
  const reader = new Reader(host.env);
  const edits = findEdits(host, reader, pack, changed);
  const inventories = edits && (await editedInventories(pack, edits));
  if (!edits || !inventories) return undefined;

  const groups: (Buffer | string)[] = pack.rawRows("groups");
  const groupKeys = pack.numbers("groupKeys", Float64Array).slice();
  const hashes = pack.text("hashes").split(" ");
  const edited = editedDocuments(pack);
  for (const { group, skill, after } of edits) {
    const { hash, bytes, authored } = after;
    if (hash !== skill.hash && hashes.includes(hash)) return undefined;
    const copies = [{ ...skill, hash, bytes, description: authored.description, whenToUse: authored.whenToUse }];
    groups[group] = JSON.stringify(copies);
    // The groups that are not ranked come last, and have no key.
    if (group < groupKeys.length) groupKeys[group] = groupKey(copies);
    hashes[group] = hash;
    edited[skill.realPath] = after;
  }
  const earlier = pack.json<CatalogSummary>("summary");
  const summary: CatalogSummary = {
    ...earlier,
    stamp: cacheName([earlier.stamp, ...edits.map(({ group, after }) => `${group} ${after.hash}`)]),
    keywords: keywordsName(groupKeys),
    writtenAt: host.now(),
  };
  return pack.rewrite(path, {
    summary: JSON.stringify(summary),
    ...restamped(pack, changed, reader),
    groups,
    groupKeys,
    hashes: hashes.join(" "),
    edited: JSON.stringify(edited),
    ...inventories,
  });
}

/** Returns undefined unless each changed path is the file or the folder of a skill that keeps its name. */
function findEdits(host: Host, reader: Reader, pack: Pack, changed: readonly ChangedPath[]): Edit[] | undefined {
  const realPaths = pack.text("realPaths").split("\0");
  const groups = changed.map(({ path }) => realPaths.indexOf(path)).filter((group) => group >= 0);
  const skills = groups.map((group) => ({ group, skill: (JSON.parse(pack.row("groups", group)) as [Skill])[0] }));
  // Many editors save by renaming a new file over the old one, which changes the folder but not what it holds.
  const isSameFolder = (folder: string, { group, skill }: (typeof skills)[number]) =>
    reader.realPath(folder) === dirname(skill.realPath) &&
    skill.places.some(({ path }) => dirname(path) === folder) &&
    folderKey(reader, folder) === pack.numbers("folderKeys", Float64Array, group, 1)[0];
  if (!changed.every(({ path }) => skills.some((each) => each.skill.realPath === path || isSameFolder(path, each))))
    return undefined;

  const stored = new StoredDocuments(host, Pack.openLarge);
  const documents = new Documents(reader);
  const edited = editedDocuments(pack);
  const edits: Edit[] = [];
  for (const { group, skill } of skills) {
    const before = edited[skill.realPath] ?? stored.document(skill.realPath);
    const after = documents.get(skill.realPath);
    if (before?.hash !== skill.hash || !after || whyUnreadable(after)) return undefined;
    if (after.authored.name !== before.authored.name || after.authored.modelInvocable !== skill.modelInvocable)
      return undefined;
    edits.push({ group, skill, before, after });
  }
  return edits;
}

/**
 * Returns the inventories in which a description changes, or undefined if some agent sees more of a change than that.
 */
async function editedInventories(pack: Pack, edits: readonly Edit[]): Promise<Record<string, Section> | undefined> {
  const sections: Record<string, Section> = {};
  for (const agent of AGENTS) {
    const { rules } = await (await agent.listing()).discovery();
    const section = `inventory.${agent.id}`;
    let inventory: Inventory | undefined;
    for (const edit of edits) {
      const { realPath, places } = edit.skill;
      const changes = places.map(({ path }) => descriptionChange(rules, edit, path));
      if (changes.includes(undefined)) return undefined;
      if (!pack.has(section) || changes.every((change) => change?.from === change?.to)) continue;
      inventory ??= pack.json<Inventory>(section);
      for (const entry of inventory.entries.filter((each) => each.realPath === realPath)) {
        const change = descriptionChange(rules, edit, entry.path);
        if (change?.from !== entry.description) return undefined;
        entry.description = change.to;
      }
    }
    if (inventory) sections[section] = JSON.stringify(inventory);
  }
  return sections;
}

/** Returns undefined if an agent with these rules sees any other difference in the file at this path. */
function descriptionChange(rules: SkillRules, edit: Edit, path: string): { from: string; to: string } | undefined {
  // The earlier text is lost, so a file that the agent reads beyond its document cannot be compared.
  let needsText = false;
  const text = () => {
    needsText = true;
    return "";
  };
  const read = (document: SkillDocument) => rules.read({ document, folder: basename(dirname(path)), text });
  const rest = (parsed: ParsedSkill) => JSON.stringify({ ...parsed, description: "" });
  const [before, after] = [read(edit.before), read(edit.after)];
  return needsText || rest(before) !== rest(after) ? undefined : { from: before.description, to: after.description };
}

/**
 * Returns the files that were edited since the last scan, as the catalog has them. Only a scan updates the shared
 * cache.
 */
function editedDocuments(pack: Pack): Record<string, SkillDocument> {
  return pack.has("edited") ? pack.json("edited") : {};
}

/** Equal keys mean the same items. A link may since lead elsewhere, so a folder with one has a key that equals none. */
function folderKey(reader: Reader, folder: string): number {
  const items = reader.list(folder);
  if (items.some((item) => item.isSymbolicLink())) return Number.NaN;
  return fingerprint(items.map((item) => `${item.name}/${item.isFile()}`).join("/"));
}
