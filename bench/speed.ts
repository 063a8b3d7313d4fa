import { readQueries, readSkills } from "./support/data";
import { benchHome, SKRT } from "./support/home";
import { stockTransformers } from "./support/stock-transformers";
import { printTable } from "./support/table";
import { type Job, peakMegabytes, timeJobs } from "./support/timing";

const ROUNDS = 31;

/** Whole `skrt query` processes beside `node -e 0` and Transformers.js, all taking turns. */
export async function run(benchFolder: string): Promise<void> {
  const skills = readSkills(benchFolder);
  const queries = readQueries(benchFolder);
  const middling = (kind: string) => {
    const texts = queries.filter(({ set }) => set === kind).map(({ query }) => query);
    return texts.toSorted((a, b) => a.length - b.length)[texts.length >> 1] ?? "";
  };
  const request = middling("typed");
  const page = skills
    .map(({ text }) => text.slice(0, 2000))
    .join("\n")
    .slice(0, 90_000);
  const stock = await stockTransformers();
  const library = benchHome(skills.filter((skill) => skill.library));
  const pool = benchHome(skills);
  try {
    // Telemetry stays off in the peer's runtime too.
    const host = { ...library.host, env: { ...library.host.env, ORT_DISABLE_TELEMETRY: "1" } };
    const [firstIndex] = timeJobs(host, [{ args: [SKRT, "index", "--force"] }], 3);
    pool.skrt(["index"]);
    const query = (...args: string[]) => ({ args: [SKRT, "query", ...args] });
    const jobs: Record<string, Job> = {
      "Transformers.js: only embed the request, with MiniLM": { args: stock(request) },
      "`query`, library": query(request),
      "`query`, library, a 100 KB prompt": query(`${request}\n${page}`),
      "`query`, library, another language": query(middling("typed-intl")),
      "`query`, pool": { ...query(request), host: pool.host },
      "`query --keywords`, library": query("--keywords", request),
      "`query --keywords`, pool": { ...query("--keywords", request), host: pool.host },
    };
    const timings = timeJobs(host, Object.values(jobs), ROUNDS);
    const rows = Object.entries(jobs).map(([name, job], at) => {
      const { ms = 0, times = 0 } = timings[at] ?? {};
      return [name, ms.toFixed(0), times.toFixed(1), peakMegabytes(host, job).toFixed(0)];
    });
    const index = ["First `index`, library", `${firstIndex?.ms.toFixed(0)}`, `${firstIndex?.times.toFixed(0)}`, ""];
    printTable("Query speed", ["Whole process", "ms", "× `node -e 0`", "MB"], [...rows, index]);
  } finally {
    await library.remove();
    await pool.remove();
  }
}
