import { utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { claudeLines, daysAgo, jsonLines } from "../../test/support/transcripts";
import type { BenchSkill } from "./data";
import { type BenchHome, benchHome } from "./home";

/** The numbers of skills at which commands and views are timed. `BENCH_SIZES=50,500` runs a part. */
export const SIZES = process.env.BENCH_SIZES?.split(",").map(Number) ?? [50, 500, 5000];

const DAYS_OF_HISTORY = 40;
const SKILLS_IN_USE = 10;

/**
 * A home in which Claude Code has used a few of its skills for over a month, and the embedder is off. Without such a
 * history, the report and `park --fit` would stop before their searches.
 */
export function usedHome(skills: readonly BenchSkill[]): BenchHome {
  const home = benchHome(skills);
  const files = [...home.paths.values()];
  const installed = new Date(daysAgo(2 * DAYS_OF_HISTORY));
  for (const file of files) utimesSync(file, installed, installed);
  for (let day = 0; day < DAYS_OF_HISTORY; day++) {
    const file = files[day % SKILLS_IN_USE] ?? "";
    const { prompt, skillCall } = claudeLines(daysAgo(day));
    const session = { cwd: home.host.cwd, sessionId: `day-${day}` };
    const lines = [prompt("Go on."), ...skillCall(basename(dirname(file)), file)].map((line) => ({
      ...line,
      ...session,
    }));
    home.write(join(".claude", "projects", "project", `day-${day}.jsonl`), Buffer.from(jsonLines(lines)));
  }
  home.write(".skrt/config.json", { embedder: "off" });
  return home;
}
