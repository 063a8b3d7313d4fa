// Compares pass rules for `skrt test` on the cases that skill authors wrote for their own skills.
import { dirname } from "node:path";
import { groupBy } from "../src/base/collections";
import { TRIGGER_RANKING, TRIGGER_SCORE } from "../src/check/triggers/run";
import { findSuite } from "../src/check/triggers/suite";
import type { Embedder } from "../src/embedding/embedder";
import { skillSetOf } from "../src/search/build-keywords";
import { localSource } from "../src/search/local-source";
import { routerFor } from "../src/search/router";
import { configFrom } from "../src/store/config";
import { type BenchSkill, readQueries, readSkills } from "./support/data";
import { benchHome } from "./support/home";
import { printTable } from "./support/table";

interface Outcome {
  /** The skill is ranked among those of its repository, or alone, as `skrt test ONE_SKILL` does. */
  among: "team" | "alone";
  purpose: (typeof PURPOSES)[number];
  shouldTrigger: boolean;
  rank: number;
  score: number;
}

const TEAM_SIZE = 30;
const PURPOSES = ["search", "hook"] as const;
const RANKS = [1, 3];
const SCORES = [30, 40, 50, 60, 70];

export async function run(benchFolder: string): Promise<void> {
  const cases = readQueries(benchFolder).flatMap(({ set, query, gold, not = [] }) => {
    const [skill] = set === "requests" ? gold : set === "near-miss" ? not : [];
    return skill ? { skill, query, shouldTrigger: set === "requests" } : [];
  });
  const casesOf = groupBy(cases, ({ skill }) => [skill]);
  const teams = teamsOf(readSkills(benchFolder), (skill) => casesOf.has(skill.id));
  const { host, paths, remove } = benchHome(teams.flat());
  const config = configFrom(host, {});
  const model = await localSource(host, config)?.load();
  const embedder = model && rememberingRequests(model);
  const outcomes: Outcome[] = [];

  async function measure(among: Outcome["among"], members: readonly BenchSkill[]): Promise<void> {
    const folders = members.map(({ id }) => dirname(paths.get(id) ?? ""));
    const { skills } = findSuite(host, folders);
    const router = await routerFor(host, config, skillSetOf(skills), { vectors: "finish", embedder });
    for (const { id } of members) {
      const tested = skills.find(({ path }) => path === paths.get(id));
      for (const { query, shouldTrigger } of tested?.modelInvocable ? (casesOf.get(id) ?? []) : [])
        for (const purpose of PURPOSES) {
          const { matches } = await router.route(query, { ...TRIGGER_RANKING, purpose });
          const at = matches.findIndex(({ skill }) => skill.name === tested?.name);
          const rank = at < 0 ? Number.POSITIVE_INFINITY : at + 1;
          outcomes.push({ among, purpose, shouldTrigger, rank, score: matches[at]?.score ?? 0 });
        }
    }
  }

  try {
    for (const team of teams) {
      await measure("team", team);
      for (const skill of team.filter(({ id }) => casesOf.has(id))) await measure("alone", [skill]);
    }
  } finally {
    await remove();
  }
  printRules(outcomes);
}

/** Cuts each repository into teams of neighbouring skills, and fills a small team with skills that have no cases. */
function teamsOf(skills: readonly BenchSkill[], hasCases: (skill: BenchSkill) => boolean): BenchSkill[][] {
  return [...groupBy(skills, ({ repo }) => [repo]).values()].flatMap((ofRepo) => {
    const tested = ofRepo.filter(hasCases);
    const ordered = [...tested, ...ofRepo.filter((skill) => !hasCases(skill))];
    const teams = Math.ceil(tested.length / TEAM_SIZE);
    return Array.from({ length: teams }, (_, team) => ordered.slice(team * TEAM_SIZE, (team + 1) * TEAM_SIZE));
  });
}

/** Each request is ranked four times, and embedding it is nearly all of the cost. */
function rememberingRequests(embedder: Embedder): Embedder {
  function remembering<Result>(embed: (text: string) => Result): (text: string) => Result {
    const known = new Map<string, Result>();
    return (text) => {
      const result = known.get(text) ?? embed(text);
      known.set(text, result);
      return result;
    };
  }
  const { embedRequest, embedAndGloss } = embedder;
  return {
    ...embedder,
    embedRequest: remembering(embedRequest),
    embedAndGloss: embedAndGloss && remembering(embedAndGloss),
  };
}

function printRules(outcomes: readonly Outcome[]): void {
  const rules = PURPOSES.flatMap((purpose) =>
    RANKS.flatMap((rank) => SCORES.map((score) => ({ purpose, rank, score }))),
  );
  const rows = rules.map(({ purpose, rank, score }) => {
    const shares = (["team", "alone"] as const).flatMap((among) => {
      const [requests = 0, misses = 0] = [true, false].map((wanted) => {
        const cases = outcomes.filter(
          (one) => one.among === among && one.purpose === purpose && one.shouldTrigger === wanted,
        );
        return (100 * cases.filter((one) => (one.rank <= rank && one.score >= score) === wanted).length) / cases.length;
      });
      return [requests, misses, (requests + misses) / 2];
    });
    const isInUse = purpose === TRIGGER_RANKING.purpose && rank === 1 && score === TRIGGER_SCORE;
    const rule = `${purpose}, top ${rank}, from ${score}${isInUse ? " (in use)" : ""}`;
    return [rule, ...shares.map((share) => share.toFixed(1))];
  });
  const once = outcomes.filter(({ among, purpose }) => among === "team" && purpose === "search");
  const requests = once.filter(({ shouldTrigger }) => shouldTrigger).length;
  printTable(
    `Trigger cases that pass, in percent of ${requests} requests and ${once.length - requests} near misses`,
    ["A skill triggers in", "Requests", "Near misses", "Mean", "Requests, alone", "Near misses, alone", "Mean, alone"],
    rows,
  );
}
