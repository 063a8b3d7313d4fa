// Most changes to a library are edits to the body or the description of a skill. They alter neither which skills exist
// nor who loads them, so the catalog is amended without a scan. Whenever that is in doubt, the caller scans.

import { basename, dirname } from "node:path";
import { AGENTS } from "../agents";
import type { ParsedSkill } from "../agents/common/parsed-skill";
import type { SkillRules } from "../agents/listing";
import { cacheName, fingerprint } from "../base/fingerprint";
import { type Host, VERSION } from "../base/host";
import { Pack, type Section } from "../cache/pack";
import { Reader } from "../cache/reader";
import type { ChangedPath } from "../cache/trail";
import type { SkillDocument } from "../skills/document";
import { Documents } from "../skills/documents";
import { type Amendment, amendedKeys, type DescriptionChange, writeAmendment } from "./amendment";
import { whyUnreadable } from "./scan";
import type { CatalogSummary, Skill } from "./skill";
import { StoredDocuments } from "./stored-documents";

interface Edit {
  /** Its position among the groups of copies. */
  group: number;
  /** The skill as the catalog has it. */
  skill: Skill;
  before: SkillDocument;
  after: SkillDocument;
}

/** Returns the sections by which a skill is found without decoding the others. */
export function lookupSections(reader: Reader, groups: readonly Skill[][]): Record<string, Section> {
  return {
    realPaths: groups.flatMap((copies) => copies.map(({ realPath }) => realPath)).join("\0"),
    positions: new Uint32Array(groups.flatMap((copies, at) => copies.map(() => at))),
    modelInvocable: Uint8Array.from(groups, ([skill]) => Number(skill?.modelInvocable)),
    hashes: groups.map(([skill]) => skill?.hash).join(" "),
    folderKeys: Float64Array.from(groups, ([skill]) => folderKey(reader, dirname(skill?.path ?? ""))),
  };
}

/** Projects with the same skills share the keyword index of this name. */
export function keywordsName(groupKeys: Float64Array): string {
  return cacheName([VERSION, Buffer.from(groupKeys.slice().buffer).toString("latin1")]);
}

/**
 * Stores and returns the amendment that makes the catalog what a scan would now give. Returns undefined if the changes
 * need a scan.
 */
export async function applyEdits(
  host: Host,
  catalog: Pack,
  changed: readonly ChangedPath[],
  path: string,
): Promise<Amendment | undefined> {
  const reader = new Reader(host.env);
  const edits = findEdits(host, reader, catalog, changed);
  const descriptions = edits && !makesCopy(catalog, edits) && (await descriptionChanges(edits));
  if (!edits || !descriptions) return undefined;

  const skills: Amendment["skills"] = {};
  for (const { group, skill, after } of edits) {
    const { hash, bytes, authored } = after;
    skills[group] = { ...skill, hash, bytes, description: authored.description, whenToUse: authored.whenToUse };
  }
  const scanned = catalog.json<CatalogSummary>("summary");
  const summary: CatalogSummary = {
    ...scanned,
    stamp: cacheName([scanned.stamp, ...edits.map(({ group, after }) => `${group} ${after.hash}`)]),
    listingStamp:
      descriptions.length > 0 ? cacheName([scanned.stamp, JSON.stringify(descriptions)]) : scanned.listingStamp,
    keywords: keywordsName(amendedKeys(catalog, skills)),
  };
  const amendment = { summary, skills, descriptions };
  // A file that is still being written gets a stamp that equals none.
  const asRead = changed.map((each) => ({ ...each, stamp: reader.stamp(each.path) ?? Number.NaN }));
  writeAmendment(path, catalog, asRead, amendment);
  return amendment;
}

/** Returns undefined unless each changed path is the file or the folder of a skill that keeps its name. */
function findEdits(host: Host, reader: Reader, pack: Pack, changed: readonly ChangedPath[]): Edit[] | undefined {
  const realPaths = pack.text("realPaths").split("\0");
  const positions = pack.numbers("positions", Uint32Array);
  const skills = changed.flatMap(({ path }) => {
    const group = positions[realPaths.indexOf(path)];
    const [skill, copy]: Skill[] = group === undefined ? [] : JSON.parse(pack.row("groups", group));
    // An edit to one of several copies splits their group.
    return group !== undefined && skill && !copy ? { group, skill } : [];
  });
  // Many editors save by renaming a new file over the old one, which changes the folder but not what it holds.
  const isSameFolder = (folder: string, { group, skill }: (typeof skills)[number]) =>
    reader.realPath(folder) === dirname(skill.realPath) &&
    skill.places.some(({ path }) => dirname(path) === folder) &&
    folderKey(reader, folder) === pack.numbers("folderKeys", Float64Array, group, 1)[0];
  if (!changed.every(({ path }) => skills.some((each) => each.skill.realPath === path || isSameFolder(path, each))))
    return undefined;

  const stored = new StoredDocuments(host, Pack.openLarge);
  const documents = new Documents(reader);
  const edits: Edit[] = [];
  for (const { group, skill } of skills) {
    const before = stored.document(skill.realPath);
    const after = documents.get(skill.realPath);
    if (before?.hash !== skill.hash || !after || whyUnreadable(after)) return undefined;
    if (after.authored.name !== before.authored.name || after.authored.modelInvocable !== skill.modelInvocable)
      return undefined;
    edits.push({ group, skill, before, after });
  }
  return edits;
}

function makesCopy(catalog: Pack, edits: readonly Edit[]): boolean {
  const scanned = catalog.text("hashes");
  const hashes = edits.flatMap(({ before, after }) => (after.hash === before.hash ? [] : after.hash));
  return hashes.some((hash, at) => scanned.includes(hash) || hashes.indexOf(hash) < at);
}

/** Returns undefined if some agent sees more of a change than another description. */
async function descriptionChanges(edits: readonly Edit[]): Promise<DescriptionChange[] | undefined> {
  const all: DescriptionChange[] = [];
  for (const agent of AGENTS) {
    const { rules } = await (await agent.listing()).discovery();
    for (const edit of edits) {
      const { realPath, places } = edit.skill;
      for (const { path, plugin } of places) {
        const change = descriptionChange(rules, edit, path);
        if (!change) return undefined;
        if (change.from === change.to) continue;
        // Some agents read a plugin's skills by other rules.
        if (plugin) return undefined;
        all.push({ agent: agent.id, path, realPath, ...change });
      }
    }
  }
  return all;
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

/** Equal keys mean the same items. A link may since lead elsewhere, so a folder with one has a key that equals none. */
function folderKey(reader: Reader, folder: string): number {
  const items = reader.list(folder);
  if (items.some((item) => item.isSymbolicLink())) return Number.NaN;
  return fingerprint(items.map((item) => `${item.name}/${item.isFile()}`).join("/"));
}
