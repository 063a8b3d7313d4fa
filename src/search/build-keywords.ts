import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { groupBy } from "../base/collections";
import { fingerprint } from "../base/fingerprint";
import { VERSION } from "../base/host";
import { newestCaches, pruneCaches } from "../cache/files";
import { Pack, type Section } from "../cache/pack";
import { groupKey, groupMetadata, type Skill } from "../catalog/skill";
import { type Profile, profileOf, type Stems } from "../ranking/profile";
import { posting, SPELLING_MARK, skillOf } from "../ranking/skill-index";
import { parseDocument } from "../skills/document";
import { bucketOf, Keywords } from "./keyword-index";
import type { SkillSet } from "./skill-set";

/** One for each different set of skills in recent use. */
const INDEXES_KEPT = 8;
const TERMS_PER_BUCKET = 16;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

type Postings = Map<string, number[]>;
type Outline = Omit<Profile, "terms"> & { key: string };

/** Indexes these groups of copies. Skills that an earlier index holds unchanged are carried over, not read again. */
export function buildKeywords(path: string, groups: readonly Skill[][]): Pack {
  const { sections, allUnchanged } = indexGroups(groups, dirname(path));
  // A file that changed since the scan must not be remembered under its old key.
  const pack = Pack.write(allUnchanged ? path : undefined, sections);
  pruneCaches(dirname(path), INDEXES_KEPT);
  return pack;
}

/** Indexes exactly these skills, in memory. Earlier ones have precedence. */
export function skillSetOf(skills: readonly Skill[]): SkillSet {
  const groups = [...groupBy(skills, ({ hash }) => [hash]).values()];
  const keywords = new Keywords(Pack.write(undefined, indexGroups(groups).sections));
  return { keywords, group: (id) => groups[id] ?? [], foundAgents: [] };
}

function indexGroups(groups: readonly Skill[][], earlierIndexes?: string) {
  const keys = groups.map(groupKey);
  const postings: Postings = new Map();
  const carried = earlierIndexes ? carryOver(earlierIndexes, keys, postings) : undefined;
  const stems: Stems = new Map();
  let allUnchanged = true;
  const outlines = groups.map((copies, skill): Outline => {
    const earlier = carried?.get(skill);
    if (earlier) return earlier;
    const { profile, unchanged } = readProfile(copies, stems);
    const { terms, ...outline } = profile;
    for (const [term, counts] of terms) postingsOf(postings, term).push(posting(skill, counts));
    allUnchanged &&= unchanged;
    return { ...outline, key: keys[skill] ?? "" };
  });
  const sections = {
    version: VERSION,
    keys: outlines.map(({ key }) => key),
    descriptionLengths: Uint16Array.from(outlines, ({ descriptionLength }) => descriptionLength),
    bodyLengths: Uint16Array.from(outlines, ({ bodyLength }) => bodyLength),
    languages: Uint8Array.from(outlines, ({ language }) => language),
    sequences: outlines.map(({ sequence }) => sequence),
    passages: outlines.map(({ passage }) => passage),
    passageKeys: Float64Array.from(outlines, ({ passage }) => fingerprint(passage)),
    ...termSections(postings),
  };
  return { sections, allUnchanged };
}

function readProfile(copies: readonly Skill[], stems: Stems): { profile: Profile; unchanged: boolean } {
  const [skill] = copies;
  const metadata = groupMetadata(copies);
  try {
    const { document, body } = parseDocument(readFileSync(skill?.realPath ?? "", "utf8"));
    const profile = profileOf({ ...metadata, body }, stems);
    return { profile, unchanged: document.hash === skill?.hash };
  } catch {
    return { profile: profileOf({ ...metadata, body: "" }, stems), unchanged: false };
  }
}

/** Copies into `postings` what the most similar earlier index knows, and returns the outlines of those skills. */
function carryOver(folder: string, keys: readonly string[], postings: Postings): Map<number, Outline> {
  const positions = new Map(keys.map((key, skill) => [key, skill]));
  const movesFrom = (pack: Pack) => Int32Array.from(pack.rows("keys"), (key) => positions.get(key) ?? -1);
  const sharedWith = (pack: Pack) =>
    pack.text("version") === VERSION ? movesFrom(pack).filter((skill) => skill >= 0).length : 0;
  const [best] = newestCaches(folder)
    .map((path) => ({ path, shared: Pack.peek(path, sharedWith) ?? 0 }))
    .sort((a, b) => b.shared - a.shared);
  const outlines = new Map<number, Outline>();
  const pack = best?.shared ? Pack.open(best.path) : undefined;
  if (!pack) return outlines;

  const moves = movesFrom(pack);
  const index = new Keywords(pack);
  for (const [was, passage] of pack.rows("passages").entries()) {
    const skill = moves[was] ?? -1;
    if (skill < 0) continue;
    outlines.set(skill, {
      key: keys[skill] ?? "",
      passage,
      sequence: index.sequence(was),
      descriptionLength: index.descriptionLengths[was] ?? 0,
      bodyLength: index.bodyLengths[was] ?? 0,
      language: index.languages[was] ?? 0,
    });
  }
  const earlier = pack.numbers("postings", Uint32Array);
  for (const [, term = "", start, count] of pack.text("buckets").matchAll(/\n(\S+) (\d+) (\d+)/g)) {
    const kept: number[] = [];
    for (let at = Number(start), end = at + Number(count); at < end; at++) {
      const entry = earlier[at] ?? 0;
      const skill = moves[skillOf(entry)] ?? -1;
      if (skill >= 0) kept.push(posting(skill, entry));
    }
    if (kept.length > 0) postings.set(term, kept);
  }
  return outlines;
}

function postingsOf(postings: Postings, term: string): number[] {
  const list = postings.get(term) ?? [];
  if (list.length === 0) postings.set(term, list);
  return list;
}

function termSections(postings: Postings): Record<string, Section> {
  const buckets = new Array<string>(Math.ceil((postings.size + 1) / TERMS_PER_BUCKET)).fill("");
  const spellings = new Map(LETTERS.map((letter): [string, string[]] => [letter, []]));
  let total = 0;
  for (const list of postings.values()) total += list.length;
  const all = new Uint32Array(total);
  let start = 0;
  for (const [term, list] of postings) {
    all.set(list, start);
    buckets[bucketOf(term, buckets.length)] += `\n${term} ${start} ${list.length}`;
    start += list.length;
    if (term.startsWith(SPELLING_MARK)) spellings.get(term.charAt(1))?.push(term);
  }
  const frequency = (term: string) => postings.get(term)?.length ?? 0;
  const sorted = [...spellings.values()].map((terms) =>
    terms
      .sort()
      .sort((a, b) => frequency(b) - frequency(a))
      .join(" ")
      .replaceAll(SPELLING_MARK, ""),
  );
  return { postings: all, buckets, bucketCount: String(buckets.length), spellings: sorted };
}
