import { shellWord } from "../agents/control";
import { isListed } from "../agents/visibility";
import { groupBy } from "../base/collections";
import type { Host } from "../base/host";
import { count, truncatedList } from "../base/text";
import type { SkillLookup } from "../catalog/find-skill";
import type { Skill } from "../catalog/skill";
import { findCompetitors } from "../search/competing";
import { isRouterSkill } from "../setup/parked";
import type { Advice, AgentReport, CompetingGroup, SkillRow } from "./report";

/** Two skills whose descriptions compete, each by the hash of its text. */
export interface CompetingPairByHash {
  hashes: string[];
  words: string[];
}

/** Compares the descriptions once for all agents. Skills of one name are left to the list of duplicates. */
export async function findCompeting(host: Host, skills: readonly Skill[]): Promise<CompetingPairByHash[]> {
  const seen = new Set<string>();
  const competitors = skills
    .filter(
      ({ hash, name, modelInvocable }) => !seen.has(hash) && seen.add(hash) && modelInvocable && !isRouterSkill(name),
    )
    .map(({ name, description, whenToUse, hash }) => {
      return { name, description: `${description} ${whenToUse}`, listedAs: name, agents: ["any"], hash };
    });
  const pairs = await findCompetitors(host, competitors);
  return pairs.map(({ skills, words }) => ({ hashes: skills.map(({ hash }) => hash), words }));
}

/** Joins the rivals that one agent lists into groups, the closest first. */
export function groupCompeting(
  rows: readonly SkillRow[],
  skills: SkillLookup,
  pairs: readonly CompetingPairByHash[],
): CompetingGroup[] {
  const competing = new Set(pairs.flatMap((pair) => pair.hashes));
  const listed = rows.filter((row) => isListed(row) && !row.parked && row.scope !== "builtin");
  const byHash = groupBy(listed, ({ realPath }) => {
    const hash = skills.at(realPath)?.hash ?? "";
    return competing.has(hash) ? [hash] : [];
  });
  const present = pairs.filter((pair) => pair.hashes.every((hash) => byHash.has(hash)));
  const pairsOf = groupBy(present, (pair) => pair.hashes);
  const grouped = new Set<string>();
  return present.flatMap(({ hashes: [first = ""], words }) => {
    if (grouped.has(first)) return [];
    const members = new Set([first]);
    // A set's iterator also visits what is added meanwhile, so this reaches the rivals of rivals.
    for (const hash of members) {
      grouped.add(hash);
      for (const pair of pairsOf.get(hash) ?? []) for (const rival of pair.hashes) members.add(rival);
    }
    const inGroup = [...members].flatMap((hash) => byHash.get(hash) ?? []);
    return { skills: inGroup.sort((a, b) => b.uses - a.uses), words };
  });
}

/** Only use shows which of two rivals the user wants, so a group that has none gets no command. */
export function parkRivals({ agent, competing }: AgentReport, { nameOf }: { nameOf(row: SkillRow): string }): Advice[] {
  if (competing.length === 0) return [];
  const unused = competing.flatMap(({ skills }) =>
    skills[0]?.uses ? skills.filter((row) => row.uses === 0 && row.parkable) : [],
  );
  if (unused.length === 0) {
    const groups = count(competing.length, "group of skills competes", "groups of skills compete");
    return [{ kind: "note", message: `${groups} for the same requests. Keep one skill of each, and park the rest.` }];
  }
  return [
    {
      kind: "park-rivals",
      message: `Never used, and competing with a skill that you do use: ${truncatedList(unused.map(({ name }) => name))}.`,
      command: `skrt park ${unused.map((row) => shellWord(nameOf(row))).join(" ")} --agent ${agent}`,
      targets: unused.map(({ realPath }) => realPath),
    },
  ];
}
