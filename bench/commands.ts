import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { cachePath } from "../src/base/host";
import { formatNumber } from "../src/base/text";
import { firstSkills, readSkills } from "./support/data";
import { type BenchHome, SKRT } from "./support/home";
import { printTable } from "./support/table";
import { type Job, measureOnce, median, timeJobs } from "./support/timing";
import { SIZES, usedHome } from "./support/used-home";

/** A large home takes a minute for each round, and its times vary less. */
const ROUNDS = { small: 3, large: 1 };
const LARGE_FROM = 2000;
const REQUEST = "turn these meeting notes into a slide deck";

type Step = [name: string, job: Job];

/**
 * Every command but `query` and `hook`, which `speed` measures, and those that need git or a provider. Only a plain
 * `test` uses the model.
 */
export async function run(benchFolder: string): Promise<void> {
  const skills = readSkills(benchFolder);
  const rows = new Map<string, string[]>();
  for (const size of SIZES) {
    const home = usedHome(firstSkills(skills, size));
    try {
      for (const [name, cells] of measureHome(home)) rows.set(name, [...(rows.get(name) ?? []), ...cells]);
    } finally {
      await home.remove();
    }
  }
  printTable(
    "Every command",
    ["Whole process", ...SIZES.flatMap((size) => [`${formatNumber(size)} skills: ms`, "×", "MB"])],
    [...rows].map(([name, cells]) => [name, ...cells]),
  );
}

function measureHome(home: BenchHome): [string, string[]][] {
  const [file = ""] = home.paths.values();
  const cases = Array.from({ length: 20 }, (_, at) => ({ query: `${REQUEST}, part ${at}`, should_trigger: false }));
  home.write(join(dirname(file), "evals", "triggers.json"), cases);
  const dropCache = () => rmSync(cachePath(home.host), { recursive: true, force: true });
  const cold = ["list", "doctor", "check", "index"].map(
    (command): Step => [`\`${command}\`, no cache`, { args: [SKRT, command], prepare: dropCache }],
  );

  const rounds = home.paths.size < LARGE_FROM ? ROUNDS.small : ROUNDS.large;
  const samples = new Map<string, { ms: number; megabytes: number }[]>();
  const measure = (steps: Step[]) => {
    for (const [name, job] of steps) samples.set(name, [...(samples.get(name) ?? []), measureOnce(home.host, job)]);
  };
  measure(cold);
  // These fill their own caches again.
  for (const command of ["doctor", "check"]) measureOnce(home.host, { args: [SKRT, command] });
  for (let at = 0; at < rounds; at++) measure(round(dirname(file)));
  const unit = timeJobs(home.host, [{ args: ["-e", "0"] }], 9)[0]?.ms ?? Number.NaN;
  return [...samples].map(([name, runs]) => {
    const ms = median(runs.map((one) => one.ms));
    return [name, [formatNumber(ms), (ms / unit).toFixed(1), formatNumber(median(runs.map((one) => one.megabytes)))]];
  });
}

/** Each step starts from what the one before it left, and the last leaves the home as the first found it. */
function round(folder: string): Step[] {
  const name = basename(folder);
  const step = (line: string, remark = ""): Step => {
    const args = line.split(" ").map((word) => ({ SKILL: folder, NAME: name })[word] ?? word);
    return [`\`${line.replace(" --yes", "")}\`${remark && `, ${remark}`}`, { args: [SKRT, ...args] }];
  };
  return [
    step("version"),
    step("index", "nothing to do"),
    step("list"),
    step("show SKILL"),
    step("status"),
    step("doctor"),
    step("doctor --json"),
    step("check SKILL"),
    step("test SKILL", "20 cases"),
    step("test SKILL --installed"),
    step("learn"),
    step("smart-pin"),
    step("pin add NAME"),
    step("pin remove NAME"),
    step("dir list"),
    step("park SKILL --dry-run"),
    step("park --unused --dry-run"),
    step("park --fit --dry-run"),
    step("connect --yes"),
    step("disable SKILL --yes"),
    step("undo --yes", "one skill"),
    step("check", "after a change"),
    step("check", "repeated"),
    step("park --fit 3000 --hide --yes"),
    step("status", "most skills parked"),
    step("doctor", "most skills parked"),
    step("apply --yes", "most skills parked"),
    step("park SKILL --yes", "most skills parked"),
    step("unpark --all --yes"),
    step("disconnect --yes"),
    step("index", "after a plan"),
  ];
}
