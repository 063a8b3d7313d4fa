import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { byCodeUnits, groupBy, lazyMap } from "../base/collections";
import { fingerprint } from "../base/fingerprint";
import { type Host, VERSION } from "../base/host";
import { indexPath, newestCaches, pruneCaches } from "../cache/files";
import { Pack, PackEncoder, type Section } from "../cache/pack";
import type { Catalog } from "../catalog/catalog";
import { groupKey, groupMetadata, type Skill } from "../catalog/skill";
import { type AnalysedSkill, SkillAnalyser } from "../ranking/profile";
import { posting } from "../ranking/skill-index";
import { SkillBytes } from "../skills/skill-bytes";
import { bucketOf, type Keywords, LETTERS, PackedKeywords } from "./keyword-index";
import { GONE, PatchedKeywords } from "./patched-keywords";
import type { SkillSet } from "./skill-set";

/** One index is kept for each different set of skills in recent use. */
const KEPT = { keywords: 8, "keyword-patches": 32 };
const TERMS_PER_BUCKET = 16;
/**
 * A patch is made afresh at each edit, so each skill in it costs every later edit about a millisecond. A base may
 * differ from the present skills by this share of them, or by this number if that is more.
 */
const MAX_PATCH = { share: 1 / 20, skills: 16 };

/** In how many skills each word of names and descriptions stands. */
type SpellingCounts = Map<string, number>;
type Profile = Omit<AnalysedSkill, "sequence">;

export function buildKeywords(host: Host, catalog: Catalog): Keywords {
  const { encoder, allUnchanged } = indexGroups(lazyMap(catalog.groupKeys().keys(), (at) => catalog.group(at)));
  encoder.add({ version: VERSION, groupKeys: catalog.groupKeys() });
  return new PackedKeywords(store(host, "keywords", allUnchanged && catalog.summary.keywords, encoder));
}

/** Indexes only the skills that the most similar stored index lacks. Returns undefined if none is similar enough. */
export function patchKeywords(host: Host, catalog: Catalog): Keywords | undefined {
  return patchNearest(host, catalog.groupKeys(), (at) => catalog.group(at), catalog.summary.keywords);
}

/** With no `name`, the patch stays in memory. */
function patchNearest(
  host: Host,
  keys: Float64Array,
  group: SkillSet["group"],
  name: string | false,
): Keywords | undefined {
  const nearest = nearestIndex(host, keys);
  const base = nearest && Pack.openLarge(nearest.path);
  if (!nearest || !base) return undefined;
  const { positions, added, gone } = nearest;
  const { encoder, allUnchanged, spellingCounts } = indexGroups(added.map((skill) => group(skill)));
  for (const skill of gone) countSpellings(spellingCounts, base.row("skillSpellings", skill), -1);
  encoder.add({
    base: basename(nearest.path),
    size: String(keys.length),
    basePositions: positions,
    ownPositions: Int32Array.from(added),
    changedSpellings: JSON.stringify(changedSpellings(base, spellingCounts)),
  });
  const patch = store(host, "keyword-patches", allUnchanged && name, encoder);
  return new PatchedKeywords(patch, new PackedKeywords(base));
}

/**
 * Indexes exactly these skills, in memory. Earlier ones have precedence. Where most of them are installed, `host` lets
 * the stored index serve for those.
 */
export function skillSetOf(skills: readonly Skill[], host?: Host): SkillSet {
  const groups = [...groupBy(skills, ({ hash }) => [hash]).values()];
  const group = (id: number) => groups[id] ?? [];
  const keywords =
    (host && patchNearest(host, Float64Array.from(groups, groupKey), group, false)) ??
    new PackedKeywords(Pack.write(undefined, indexGroups(groups).encoder));
  return { keywords, group, foundAgents: [] };
}

/** With no name the pack stays in memory: a file that changed since the scan must not be stored under its old key. */
function store(host: Host, folder: keyof typeof KEPT, name: string | false, encoder: PackEncoder): Pack {
  const pack = Pack.write(name ? indexPath(host, folder, name) : undefined, encoder);
  pruneCaches(indexPath(host, folder), KEPT[folder]);
  return pack;
}

function nearestIndex(host: Host, keys: Float64Array) {
  const paths = newestCaches(indexPath(host, "keywords"));
  const present = new Map<number, number>();
  keys.forEach((key, skill) => void present.set(key, skill));
  const compare = (pack: Pack, path: string) => {
    const positions = new Int32Array(pack.numbers("groupKeys", Float64Array).map((key) => present.get(key) ?? GONE));
    const isNew = new Uint8Array(keys.length).fill(1);
    for (const skill of positions) if (skill !== GONE) isNew[skill] = 0;
    return { path, positions, added: placesOf(isNew, 1), gone: placesOf(positions, GONE) };
  };
  const limit = Math.max(MAX_PATCH.skills, keys.length * MAX_PATCH.share);
  return paths
    .flatMap((path) => Pack.peek(path, (pack) => (pack.text("version") === VERSION ? compare(pack, path) : [])) ?? [])
    .filter(({ added, gone }) => Math.max(added.length, gone.length) <= limit)
    .sort((a, b) => a.added.length - b.added.length)[0];
}

function placesOf(values: Uint8Array | Int32Array, value: number): number[] {
  const places: number[] = [];
  for (let at = values.indexOf(value); at >= 0; at = values.indexOf(value, at + 1)) places.push(at);
  return places;
}

function indexGroups(groups: Iterable<Skill[]>) {
  const analyser = new SkillAnalyser();
  const spellingCounts: SpellingCounts = new Map();
  let allUnchanged = true;
  const profiles: Profile[] = [];
  // The sequences are half of the index, so each goes into the pack as soon as it is made.
  const sequences = lazyMap(groups, (copies) => {
    const { body, unchanged } = readBody(copies[0]);
    allUnchanged &&= unchanged;
    const { sequence, ...profile } = analyser.profile({ ...groupMetadata(copies), body });
    countSpellings(spellingCounts, profile.spellings, 1);
    profiles.push(profile);
    return sequence;
  });
  const encoder = new PackEncoder().add({ sequences });
  const byLetter = groupBy(spellingCounts, ([word]) => [word.charAt(0)]);
  const spellings = LETTERS.map((letter) => commonestFirst(byLetter.get(letter) ?? []));
  encoder.add({
    descriptionLengths: Uint16Array.from(profiles, ({ descriptionLength }) => descriptionLength),
    bodyLengths: Uint16Array.from(profiles, ({ bodyLength }) => bodyLength),
    languages: Uint8Array.from(profiles, ({ language }) => language),
    passages: profiles.map(({ passage }) => passage),
    passageKeys: Float64Array.from(profiles, ({ passage }) => fingerprint(passage)),
    spellings: spellings.map((words) => words.join(" ")),
    // Only a later patch reads these two.
    spellingCounts: spellings.map((words) => words.map((word) => spellingCounts.get(word)).join(" ")),
    skillSpellings: profiles.map((profile) => profile.spellings),
    ...termSections(analyser.terms, profiles),
  });
  return { encoder, allUnchanged, spellingCounts };
}

function readBody(skill: Skill | undefined): { body: Buffer; unchanged: boolean } {
  try {
    const file = new SkillBytes(readFileSync(skill?.realPath ?? ""));
    return { body: file.body(), unchanged: file.hash() === skill?.hash };
  } catch {
    return { body: Buffer.alloc(0), unchanged: false };
  }
}

/** Lays the postings out term by term, with a counting sort. */
function termSections(terms: readonly string[], profiles: readonly Profile[]): Record<string, Section> {
  const lengths = new Uint32Array(terms.length);
  for (const profile of profiles) for (const id of profile.terms) (lengths[id] as number)++;
  const buckets = Array.from({ length: Math.ceil((terms.length + 1) / TERMS_PER_BUCKET) }, (): string[] => []);
  const nextFree = new Uint32Array(terms.length);
  let total = 0;
  for (const [id, term] of terms.entries()) {
    buckets[bucketOf(term, buckets.length)]?.push(`\n${term} ${total} ${lengths[id]}`);
    nextFree[id] = total;
    total += lengths[id] as number;
  }
  const postings = new Uint32Array(total);
  for (const [skill, { terms: ids, counts }] of profiles.entries()) {
    for (let at = 0; at < ids.length; at++)
      postings[(nextFree[ids[at] as number] as number)++] = posting(skill, counts[at] as number);
  }
  return { postings, buckets: buckets.map((lines) => lines.join("")), bucketCount: String(buckets.length) };
}

function countSpellings(counts: SpellingCounts, words: string, change: number): void {
  for (const word of words ? words.split(" ") : []) counts.set(word, (counts.get(word) ?? 0) + change);
}

function commonestFirst(counts: readonly [string, number][]): string[] {
  return counts
    .filter(([, count]) => count > 0)
    .sort((a, b) => b[1] - a[1] || byCodeUnits(a[0], b[0]))
    .map(([word]) => word);
}

/** Lists the spellings anew for each letter under which some word's count changes. */
function changedSpellings(base: Pack, changes: SpellingCounts): Record<string, string> {
  const byLetter = groupBy(changes, ([word, change]) => (change === 0 ? [] : [word.charAt(0)]));
  const rows = [...byLetter].map(([letter, changed]) => {
    const row = (name: string) => base.row(name, LETTERS.indexOf(letter)).split(" ");
    const earlier = row("spellingCounts");
    const counts = new Map(row("spellings").map((word, at) => [word, Number(earlier[at])]));
    for (const [word, change] of changed) countSpellings(counts, word, change);
    return [letter, commonestFirst([...counts]).join(" ")];
  });
  return Object.fromEntries(rows);
}
