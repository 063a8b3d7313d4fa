import { readFileSync } from "node:fs";
import { join } from "node:path";
import split from "../../training/split.json";
import { type BenchSkill, readQueries, readSkills } from "../support/data";

/** One prompt, labelled with the names of skills. */
export interface Case {
  id: string;
  /** `sessions`, or a set of `queries.jsonl`. */
  set: string;
  text: string;
  lang: string;
  /** Its repository, or the skill that it was written for. Cross-validation keeps a group together. */
  group: string;
  /** For a real prompt, its session. Real prompts are in the order typed. */
  session?: string;
  needs: string[];
  /** Offering one of these is not wrong. */
  fine: string[];
  /** Its author says that these must not take it. */
  avoid: string[];
}

/** Some skills, and the prompts that are labelled against all of them. */
export interface Collection {
  name: "library" | "coder";
  skills: BenchSkill[];
  cases: Case[];
}

interface SessionPrompt {
  id: string;
  repo: string;
  session: string;
  lang: string;
  prompt: string;
  labels: Partial<Record<Collection["name"], Pick<Case, "needs" | "fine">>>;
}

export const REQUEST_SETS = ["requests", "typed", "typed-intl", "requests-intl"];
export const NO_SKILL_SETS = ["no-skill", "typed-none"];

/** The model was trained on none of these skills, and on no prompt from these repositories. */
export function readCollections(benchFolder: string): [Collection, Collection] {
  const read = (file: string) => readFileSync(join(benchFolder, file), "utf8").trim();
  const pool = readSkills(benchFolder);
  const coderIds: string[] = JSON.parse(read("coder-library.json"));
  const prompts = read("sessions.jsonl")
    .split("\n")
    .map((line): SessionPrompt => JSON.parse(line))
    .filter(({ repo }) => split.sessionRepos.heldOut.includes(repo));

  function collection(name: Collection["name"], skills: BenchSkill[]): Collection {
    const sessions = prompts.flatMap(({ id, repo, session, lang, prompt, labels: { [name]: labels } }) =>
      labels ? [{ id, set: "sessions", text: prompt, lang, group: repo, session, avoid: [], ...labels }] : [],
    );
    // The prompts that need no skill were written with the library in mind.
    const queries = queryCases(benchFolder, skills).filter(
      ({ set }) => name === "library" || !NO_SKILL_SETS.includes(set),
    );
    return { name, skills, cases: [...sessions, ...queries] };
  }
  return [
    collection(
      "library",
      pool.filter(({ library }) => library),
    ),
    collection("coder", pool.filter(({ id }) => coderIds.includes(id)).map(withModelInvocation)),
  ];
}

/** The queries that count when these skills are installed. */
export function queryCases(benchFolder: string, skills: readonly BenchSkill[]): Case[] {
  const names = new Map(skills.map((skill) => [skill.id, nameOf(skill)]));
  const namesOf = (ids: string[] = []) => ids.flatMap((id) => names.get(id) ?? []);
  return readQueries(benchFolder)
    .map(({ id, set, query, lang, gold, not }) => ({
      ...{ id, set, lang, text: query, group: gold[0] ?? not?.[0] ?? id },
      ...{ needs: namesOf(gold), fine: [], avoid: namesOf(not) },
    }))
    .filter(
      ({ set, needs, avoid }) => NO_SKILL_SETS.includes(set) || (REQUEST_SETS.includes(set) ? needs : avoid).length > 0,
    );
}

/**
 * The collection with only the skills that its sessions have most use for. People install skills for their own work, and
 * those lie closer to their other prompts than random ones would.
 */
export function mostUsed({ name, skills, cases }: Collection, count: number): Collection {
  const sessions = cases.filter(({ set }) => set === "sessions");
  const uses = (skill: string) => sessions.filter(({ needs, fine }) => [...needs, ...fine].includes(skill)).length;
  const counted = skills.map((skill) => ({ skill, uses: uses(nameOf(skill)) })).sort((a, b) => b.uses - a.uses);
  const kept = counted.slice(0, count).map(({ skill }) => skill);
  return { name, skills: kept, cases: sessions.map((one) => amongSkills(one, kept.map(nameOf))) };
}

/** The case as it is labelled when only these skills are installed. */
export function amongSkills(one: Case, installed: readonly string[]): Case {
  return { ...one, needs: one.needs.filter((name) => installed.includes(name)) };
}

/** The labels name some skills that only their user may invoke, and that no router could offer as they are. */
function withModelInvocation(skill: BenchSkill): BenchSkill {
  return { ...skill, text: skill.text.replace(/^disable-model-invocation:.*\r?\n/m, "") };
}

export function nameOf({ name, folder }: BenchSkill): string {
  return name ?? folder;
}
