import { randomUUID } from "node:crypto";
import { existsSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { cachePath } from "../src/base/host";
import { firstSkills, readSkills } from "./support/data";
import { type BenchHome, benchHome, SKRT } from "./support/home";
import { printTable } from "./support/table";
import { type Job, measureOnce, timeJobs } from "./support/timing";

const SIZES = [50, 500, 5000];
const REQUEST = "turn these meeting notes into a slide deck";

/** Every command, with no cache and with a warm one. Only `test` uses the model, since `speed` measures what it adds. */
export async function run(benchFolder: string): Promise<void> {
  const skills = readSkills(benchFolder);
  const rows = new Map<string, string[]>();
  for (const size of SIZES) {
    const home = benchHome(firstSkills(skills, size));
    try {
      home.write(".skrt/config.json", { embedder: "off" });
      for (const [name, cells] of measureHome(home)) rows.set(name, [...(rows.get(name) ?? []), ...cells]);
    } finally {
      await home.remove();
    }
  }
  const head = ["ms (MB)", ...SIZES.flatMap((size) => [`${size}, cold`, `${size}, warm`])];
  printTable(
    "Every command",
    head,
    [...rows].map(([name, cells]) => [name, ...cells]),
  );
}

function measureHome(home: BenchHome): Map<string, string[]> {
  const { host } = home;
  const [file = ""] = home.paths.values();
  const skrt = (line: string, ...rest: string[]) => ({ args: [SKRT, ...line.split(" "), ...rest] });
  const cases = Array.from({ length: 20 }, (_, at) => ({ query: `${REQUEST}, part ${at}`, should_trigger: false }));
  home.write(join(dirname(file), "evals", "triggers.json"), cases);
  // Moved aside, since a background job may still be writing in it.
  const dropCache = () => {
    if (existsSync(cachePath(host))) renameSync(cachePath(host), join(host.home, randomUUID()));
  };
  const startsCold: Record<string, Job> = {
    "`list`": skrt("list"),
    "`show`": skrt("show", file),
    "`check`": skrt("check"),
    "`doctor`": skrt("doctor"),
    "`smart-pin`": skrt("smart-pin"),
    "`status`": skrt("status"),
    "`park --dry-run`": skrt("park --dry-run", dirname(file)),
    "`disable --dry-run`": skrt("disable --dry-run", dirname(file)),
    "`connect --dry-run`": skrt("connect --dry-run"),
    "`park --fit 3000 --hide --dry-run`": skrt("park --fit 3000 --hide --dry-run"),
    "`test`, one skill with 20 cases": skrt("test", dirname(file)),
    "`index`": skrt("index"),
  };
  const cell = (ms: number, megabytes: number) => `${Math.round(ms).toLocaleString("en")} (${megabytes.toFixed(0)})`;
  const cold = new Map<string, string>();
  for (const [name, job] of Object.entries(startsCold)) {
    const { ms, megabytes } = measureOnce(host, { ...job, prepare: dropCache });
    cold.set(name, cell(ms, megabytes));
  }

  const rows = new Map<string, string[]>();
  const warm = (name: string, job: Job, before?: Job) => {
    const prepared = before ? { ...job, prepare: () => home.skrt(before.args.slice(1)) } : job;
    const [timing] = timeJobs(host, [prepared], 3);
    rows.set(name, [cold.get(name) ?? "", cell(timing?.ms ?? 0, measureOnce(host, prepared).megabytes)]);
  };
  for (const [name, job] of Object.entries(startsCold)) warm(name, job);
  const [park, unpark] = [skrt("park --yes", dirname(file)), skrt("unpark --all --yes")];
  warm("`park`", park, unpark);
  warm("`apply`, nothing to do", skrt("apply --yes"));
  warm("`unpark`", unpark, park);
  warm("`undo`", skrt("undo --yes"), park);
  warm("`disconnect`", skrt("disconnect --yes"), skrt("connect --yes"));
  warm("`connect`", skrt("connect --yes"), skrt("disconnect --yes"));
  warm("`version`", skrt("version"));
  return rows;
}
