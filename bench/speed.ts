import { appendFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cachePath } from "../src/base/host";
import { type BenchSkill, readQueries, readSkills } from "./support/data";
import { type BenchHome, benchHome, SKRT } from "./support/home";
import { stockTransformers } from "./support/stock-transformers";
import { printTable } from "./support/table";
import { BUSY_MACHINE, type Job, peakMegabytes, timeJobs } from "./support/timing";

const ROUNDS = { warm: 9, changed: 5, cold: 3 };
/** The home folders of the agents besides Claude Code. */
const OTHER_AGENTS = [".codex", ".gemini", ".config/opencode", ".copilot", ".qwen", ".cursor", ".config/Code/User"];

/** Whole processes beside `node -e 0` and Transformers.js, all taking turns, on the library and on the pool. */
export async function run(benchFolder: string): Promise<void> {
  const skills = readSkills(benchFolder);
  const queries = readQueries(benchFolder);
  const middling = (kind: string) => {
    const texts = queries.filter(({ set }) => set === kind).map(({ query }) => query);
    return texts.toSorted((a, b) => a.length - b.length)[texts.length >> 1] ?? "";
  };
  const requests = { english: middling("typed"), foreign: middling("typed-intl"), page: longPage(skills) };
  const stock = (await stockTransformers())(requests.english);
  const rows = new Map<string, string[]>();
  for (const installed of [skills.filter((skill) => skill.library), skills]) {
    const home = benchHome(installed);
    try {
      // Embedding the pool takes minutes of CPU time.
      if (BUSY_MACHINE && installed === skills) home.write(".skrt/config.json", { embedder: "off" });
      for (const [name, cells] of measureHome(home, requests, stock))
        rows.set(name, [...(rows.get(name) ?? []), ...cells]);
    } finally {
      await home.remove();
    }
  }
  const head = ["Whole process", ...["Library", "Pool"].flatMap((name) => [`${name}: ms`, "×", "MB"])];
  printTable(
    "Query speed",
    head,
    [...rows].map(([name, cells]) => [name, ...cells]),
  );
}

function measureHome(home: BenchHome, requests: Record<"english" | "foreign" | "page", string>, stock: string[]) {
  // Telemetry stays off in the peer's runtime too.
  const host = { ...home.host, env: { ...home.host.env, ORT_DISABLE_TELEMETRY: "1" } };
  const rows: [string, string[]][] = [];
  const measure = (rounds: number, jobs: Record<string, Job>) => {
    const timings = timeJobs(host, Object.values(jobs), rounds);
    for (const [at, [name, job]] of Object.entries(jobs).entries()) {
      const { ms = 0, times = 0 } = timings[at] ?? {};
      const megabytes = rounds > 1 ? peakMegabytes(host, job).toFixed(0) : "";
      rows.push([name, [Math.round(ms).toLocaleString("en"), times.toFixed(times < 20 ? 1 : 0), megabytes]]);
    }
  };
  const skrt = (...args: string[]) => ({ args: [SKRT, ...args] });
  const query = skrt("query", requests.english);
  const keywords = skrt("query", "--keywords", requests.english);
  // At these sizes Claude Code's budget hides skills, so the hook ranks.
  const input = JSON.stringify({ session_id: "bench", cwd: host.cwd, prompt: requests.english });
  const hook = { ...skrt("hook", "--agent", "claude"), input };

  const dropCache = () => rmSync(cachePath(host), { recursive: true, force: true });
  measure(ROUNDS.cold, { "`query --keywords`, no cache": { ...keywords, prepare: dropCache } });
  measure(1, { "First `index`": { ...skrt("index"), prepare: dropCache } });
  measure(ROUNDS.warm, {
    "Transformers.js: only embed the request, with MiniLM": { args: stock },
    "`query`": query,
    "`query`, a 100 KB prompt": skrt("query", `${requests.english}\n${requests.page}`),
    "`query`, another language": skrt("query", requests.foreign),
    "`query --keywords`": keywords,
    "The hook, ranking": hook,
  });

  const { editBody, editDescription, addSkill } = changesIn(home);
  measure(ROUNDS.changed, {
    "`query` after an edit to a body": { ...query, prepare: editBody },
    "The hook after an edit to a body": { ...hook, prepare: editBody },
    "`query` after an edit to a description": { ...query, prepare: editDescription },
    "The hook after an edit to a description": { ...hook, prepare: editDescription },
  });
  measure(ROUNDS.cold, { "`query` after a skill is added": { ...query, prepare: addSkill } });

  for (const folder of [...OTHER_AGENTS, ".agents"]) mkdirSync(join(host.home, folder), { recursive: true });
  for (const folder of [".agents", ".qwen"])
    symlinkSync(join(host.home, ".claude", "skills"), join(host.home, folder, "skills"), "junction");
  home.skrt(["doctor"]);
  measure(ROUNDS.cold, { "Repeat `doctor`, eight agents that all have the skills": skrt("doctor") });
  return rows;
}

function changesIn({ paths }: BenchHome) {
  const plain = /^description: (?=\w[^:\n]{20,300}\n[a-z-])/m;
  const file = [...paths.values()].find((path) => plain.test(readFileSync(path, "utf8"))) ?? "";
  let added = 0;
  return {
    editBody: () => appendFileSync(file, "\nOne more step."),
    editDescription: () => writeFileSync(file, readFileSync(file, "utf8").replace(/^description: /m, "$&Now ")),
    addSkill() {
      const folder = join(dirname(dirname(file)), `added-${++added}`);
      mkdirSync(folder);
      writeFileSync(join(folder, "SKILL.md"), `---\nname: added-${added}\ndescription: Fire pottery.\n---\nSteps.\n`);
    },
  };
}

function longPage(skills: readonly BenchSkill[]): string {
  return skills
    .map(({ text }) => text.slice(0, 2000))
    .join("\n")
    .slice(0, 90_000);
}
