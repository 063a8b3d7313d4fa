import { setImmediate as yieldTurn } from "node:timers/promises";
import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { openCatalog } from "../../catalog/catalog";
import { offeredCopy, type Skill } from "../../catalog/skill";
import { CONFIDENT_FROM, NO_MATCH_BELOW } from "../../ranking/score";
import { skillSetOf } from "../../search/build-keywords";
import type { OnProgress } from "../../search/fill-vectors";
import { type Match, type RouteOptions, routerFor } from "../../search/router";
import { configFrom, readConfig } from "../../store/config";
import type { FileMessage } from "./cases";
import { findSuite, type SkillCase } from "./suite";

export interface TriggerOptions {
  paths: string[];
  /** Also ranks the user's own skills, as rivals, and then uses the user's own embedder. */
  installed?: boolean;
  /** Runs only the cases in these files. Every skill under `paths` is still a rival. */
  files?: string[];
  onProgress?: OnProgress;
}

export interface TriggerReport {
  /** How many skills were ranked. */
  skills: number;
  results: CaseResult[];
  errors: FileMessage[];
  notes: FileMessage[];
  /** A notice is given when the model, or the backend that runs it, is not the usual one. */
  notice?: string;
}

export interface CaseResult extends SkillCase {
  passed: boolean;
  triggered: boolean;
  /** The rank is null when the skill does not match at all. */
  rank: number | null;
  score: number;
  evidence: string[];
  /** The best of the other skills. */
  rival: { name: string; path: string; score: number; evidence: string[] } | null;
  /** For a failure: what went wrong, and then each skill's score with the words behind it. */
  explanation: string[];
}

/** A skill triggers when it ranks first with this score or more. `npm run bench -- FOLDER triggers` compares other rules. */
export const TRIGGER_SCORE: number = CONFIDENT_FROM;
/** Twenty results are enough to say where a losing skill stands. */
export const TRIGGER_RANKING: RouteOptions = { top: 20, minScore: 0, purpose: "search" };

/** Ranks each case with the default settings, so that no pin, weight or history plays a part. */
export async function runTriggerTests(host: Host, options: TriggerOptions): Promise<TriggerReport> {
  const suite = findSuite(host, options.paths);
  const isChosen = ({ file }: { file: string }) => options.files?.includes(file) ?? true;
  const cases = suite.cases.filter(isChosen);
  const skills = [...suite.skills, ...(options.installed ? await installedRivals(host, suite.skills) : [])];
  const report: TriggerReport = { skills: skills.length, results: [], errors: suite.errors, notes: suite.notes };
  if (cases.length === 0) return report;

  const routerOptions = { vectors: "finish", onProgress: options.onProgress } as const;
  const defaults = configFrom(host, { learn: false });
  // Installed skills have vectors only for the user's embedder, and making others could take minutes.
  const { embedder } = options.installed ? readConfig(host) : defaults;
  if (embedder !== defaults.embedder)
    report.notice = `The cases are ranked with your embedder setting, "${embedder}", so scores differ from the default model's.`;
  const skillSet = skillSetOf(skills, options.installed ? host : undefined);
  const router = await routerFor(host, { ...defaults, embedder }, skillSet, routerOptions);
  const manual = new Set(suite.skills.filter((skill) => !skill.modelInvocable).map(({ path }) => path));
  for (const one of cases) {
    const { semantic, notice, matches } = await router.route(one.query, TRIGGER_RANKING);
    // Keywords alone would give other results than the next machine does.
    if (!semantic && notice && embedder !== "off")
      throw new UserError(`The cases were not run, because the model is needed. ${notice}`);
    report.notice ??= notice;
    // Ranking never waits, so without this the editor's keystrokes would wait for the whole run.
    await yieldTurn();
    report.results.push(judgeCase(one, matches, manual.has(one.skillPath)));
  }
  return report;
}

/** An installed skill with the name of one under test is a release of that skill, and no rival. */
async function installedRivals(host: Host, tested: readonly Skill[]): Promise<Skill[]> {
  const catalog = await openCatalog(host, readConfig(host));
  const names = new Set(tested.map(({ name }) => name));
  return catalog
    .rankedGroups()
    .flatMap((copies) => offeredCopy(copies, catalog.summary.foundAgents, []) ?? [])
    .filter(({ name }) => !names.has(name));
}

function judgeCase(one: SkillCase, matches: readonly Match[], isManual: boolean): CaseResult {
  // The ranking has one row for each name, so a skill's copies for different agents are not each other's rivals.
  const own = matches.find(({ skill }) => skill.name === one.skill);
  const other = matches.find((match) => match !== own);
  const rank = own ? matches.indexOf(own) + 1 : null;
  const { score = 0, evidence = [] } = own ?? {};
  const rival = other
    ? { name: other.skill.name, path: other.skill.path, score: other.score, evidence: other.evidence }
    : null;
  const triggered = rank === 1 && score >= TRIGGER_SCORE;
  const result = { ...one, passed: triggered === one.shouldTrigger, triggered, rank, score, evidence, rival };
  return { ...result, explanation: result.passed ? [] : explainFailure(result, isManual) };
}

function explainFailure(result: Omit<CaseResult, "explanation">, isManual: boolean): string[] {
  const { skill, triggered, rank, rival } = result;
  if (isManual) return [`${skill} cannot trigger, because it sets disable-model-invocation.`];
  const scoreLine = (name: string, { score, evidence }: { score: number; evidence: string[] }) =>
    `${name} scores ${score}: ${evidence.join("; ") || "nothing in it matches the request"}`;
  const lines = [scoreLine(skill, result), ...(rival ? [scoreLine(rival.name, rival)] : [])];
  if (triggered) return [`${skill} should not trigger, but it does.`, ...lines];
  if (rank !== 1 && rival && rival.score >= NO_MATCH_BELOW)
    return [`${skill} should trigger, but ${rival.name} wins.`, ...lines.reverse()];
  return [`${skill} should trigger, but no skill reaches a score of ${TRIGGER_SCORE}.`, ...lines];
}
