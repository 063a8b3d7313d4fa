import { randomUUID } from "node:crypto";
import { basename, dirname } from "node:path";
import { firstSkills, readSkills } from "./support/data";
import { type BenchHome, benchHome, SKRT } from "./support/home";
import { printTable } from "./support/table";
import { type Job, timeJobs } from "./support/timing";
import { SIZES } from "./support/used-home";

const REQUEST = "fill in this PDF form and flatten it";
const ROUNDS = 11;

/** The hook when it has nothing to rank, and plans that park every skill. The model is off, since none of them needs it. */
export async function run(benchFolder: string): Promise<void> {
  const skills = readSkills(benchFolder);
  const rows: string[][] = [];
  for (const count of SIZES) {
    const home = benchHome(firstSkills(skills, count));
    const measure = (jobs: Record<string, Job>, rounds: number) => {
      const names = Object.keys(jobs);
      for (const [at, { ms, times }] of timeJobs(home.host, Object.values(jobs), rounds).entries())
        rows.push([String(count), names[at] ?? "", ms.toFixed(0), times.toFixed(1)]);
    };
    try {
      home.write(".skrt/config.json", { embedder: "off" });
      home.skrt(["connect", "--yes"]);
      const budget = { SLASH_COMMAND_TOOL_CHAR_BUDGET: "99000000" };
      const roomy = { ...home.host, env: { ...home.host.env, ...budget } };
      const [nothingHidden] = timeJobs(roomy, [hook(home, REQUEST)], ROUNDS);
      rows.push([
        String(count),
        "hook, nothing hidden",
        `${nothingHidden?.ms.toFixed(0)}`,
        `${nothingHidden?.times.toFixed(1)}`,
      ]);

      const names = [...home.paths.values()]
        .map((path) => dirname(path))
        .filter((folder) => basename(folder) !== "skill-router");
      const park = ["park", ...names, "--hide", "--yes"];
      measure({ "park all, hidden": { args: [SKRT, ...park] }, undo: { args: [SKRT, "undo", "--yes"] } }, 3);
      home.skrt(park);
      measure({ "hook, ignored prompt": hook(home, "thanks") }, ROUNDS);
    } finally {
      await home.remove();
    }
  }
  printTable("Parking and the hook", ["Skills", "Job", "ms", "× node -e 0"], rows);
}

/** Each run is the first prompt of a session. */
function hook({ host }: BenchHome, prompt: string): Job {
  return {
    args: [SKRT, "hook", "--agent", "claude"],
    input: () => JSON.stringify({ session_id: randomUUID(), cwd: host.cwd, prompt }),
  };
}
