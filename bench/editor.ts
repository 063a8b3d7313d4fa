import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../src/base/host";
import { formatNumber } from "../src/base/text";
import { LibraryClient } from "../src/extension/library-client";
import { arrange } from "../src/extension/tree/groups";
import { EXTENSIONS, newestVsix } from "../test/editor/support/code-server";
import { type Editor, openEditor } from "../test/editor/support/editor";
import { firstSkills, readQueries, readSkills } from "./support/data";
import { benchHome } from "./support/home";
import { printTable } from "./support/table";
import { median, timeJobs } from "./support/timing";

const SIZES = [50, 500, 5000];
const ROUNDS = 5;

type Column = Map<string, string>;

/** What the editor waits for, through the real child process and, once a VSIX is packaged, in code-server. */
export async function run(benchFolder: string, sizes = SIZES): Promise<void> {
  const skills = readSkills(benchFolder);
  const typed = readQueries(benchFolder).filter(({ set }) => set === "typed");
  const requests = typed.slice(0, 6).map(({ query }) => query);
  const columns: Column[] = [];
  for (const size of sizes) {
    const home = benchHome(firstSkills(skills, size));
    try {
      const column = await measureChild(home.host, [...home.paths.values()][0] ?? "", requests);
      columns.push(newestVsix() ? new Map([...column, ...(await measureEditor(home.host, requests))]) : column);
    } finally {
      await home.remove();
    }
  }
  const rows = [...(columns[0]?.keys() ?? [])].map((name) => [
    name,
    ...columns.map((column) => column.get(name) ?? ""),
  ]);
  printTable("The editor", ["", ...sizes.map((size) => `${formatNumber(size)} skills`)], rows);
  if (!newestVsix()) console.log("\nRun `npm run package` first to add the rows measured in code-server.");
}

async function measureChild(host: Host, skillFile: string, requests: string[]): Promise<Column> {
  const start = () =>
    new LibraryClient({
      script: join(host.installDir, "child.js"),
      env: host.env,
      projects: () => [host.cwd],
      log: console.error,
      onIndexing() {},
      onCrash() {},
    });
  const times = new Map<string, number>();
  const first = start();
  times.set("Tree's first rows, no cache", await timed(() => first.call("skillsOverview")));
  times.set(
    "First keyword rows, no cache",
    await timed(() => first.call("routeKeystroke", "x", { top: 10, keywords: true })),
  );
  const indexed = first.call("finishIndex", {});
  await sleep(1000);
  const whileIndexing: number[] = [];
  for (const text of prefixesOf(requests.slice(0, 1))) {
    whileIndexing.push(await timed(() => first.call("routeKeystroke", text, { top: 10 })));
    await sleep(100);
  }
  times.set("Keystroke while vectors are made, median", median(whileIndexing));
  times.set("Keystroke while vectors are made, slowest", Math.max(...whileIndexing));
  await indexed;
  first.dispose();

  const library = start();
  times.set("Tree's first rows, new window", await timed(() => library.call("skillsOverview")));
  times.set(
    "First ranking, with the model's load",
    await timed(() => library.call("routeKeystroke", "x", { top: 10 })),
  );
  const keystrokes: number[] = [];
  for (const text of prefixesOf(requests))
    keystrokes.push(await timed(() => library.call("routeKeystroke", text, { top: 10 })));
  times.set("Keystroke to ranked rows, median", median(keystrokes));
  times.set(
    "Keystroke to ranked rows, 95th percentile",
    keystrokes.toSorted((a, b) => a - b)[Math.floor(keystrokes.length * 0.95)] ?? 0,
  );
  const [nodeStart] = timeJobs(host, [{ args: ["-e", "0"] }], 15);

  const overview = await library.call("fullOverview");
  const views = {
    "Tree, status bar and CodeLens data": () => library.call("fullOverview"),
    "Grouping and sorting the tree": () =>
      arrange(overview, { grouping: "state", sorting: "cost", filter: "", agent: undefined }),
    "One look for changed files": () => library.call("filesStamp"),
    "Report data": () => library.call("doctorReport"),
    "Diagnostics of one file": () => library.call("checkText", skillFile, readFileSync(skillFile, "utf8")),
    "Plan to park one skill": () => library.call("previewPlan", { action: "park", names: [skillFile] }),
  };
  for (const [name, view] of Object.entries(views)) {
    const samples: number[] = [];
    for (let round = 0; round < ROUNDS; round++) samples.push(await timed(view));
    times.set(name, median(samples));
  }
  library.dispose();
  const unit = nodeStart?.ms ?? Number.NaN;
  const cells = [...times].map(([name, ms]): [string, string] => [
    name,
    `${ms.toFixed(ms < 10 ? 1 : 0)} ms (${(ms / unit).toFixed(1)}×)`,
  ]);
  return new Map([["`node -e 0`", `${unit.toFixed(0)} ms`], ...cells]);
}

async function measureEditor({ home, cwd, env }: Host, requests: string[]): Promise<Column> {
  const editor = await openEditor({ root: home, home, cwd, env });
  try {
    await editor.statusBar.filter({ hasText: "tokens" }).waitFor();
    await editor.run("Skill Router: Route skill");
    await editor.quickInput.getByPlaceholder("Describe a task").waitFor();
    await editor.page.waitForTimeout(5000);
    const keystrokes: number[] = [];
    for (const text of prefixesOf(requests.slice(0, 2))) {
      const ms = await redrawTime(editor, text);
      if (ms !== undefined) keystrokes.push(ms);
      await editor.page.waitForTimeout(100);
    }
    const memory = peakMemory(editor.childPid());
    const activations = await activationTimes(editor, join(home, "activations"));
    return new Map([
      ["In code-server: loading and activation", `${median(activations).toFixed(1)} ms`],
      ["In code-server: keystroke to rows in the page", `${median(keystrokes).toFixed(0)} ms`],
      ["In code-server: the child's peak memory", memory],
    ]);
  } finally {
    await editor.close();
  }
}

/**
 * The editor's own figure includes the other extensions that start in the same moment. So the installed copy is
 * wrapped, for a few reloads, in a stopwatch around loading it and calling `activate`.
 */
async function activationTimes({ page, statusBar }: Editor, record: string): Promise<number[]> {
  const installed = readdirSync(EXTENSIONS).find((name) => name.startsWith("skill-router.skill-router-")) ?? "";
  const main = join(EXTENSIONS, installed, "dist", "extension.js");
  const real = `${main}.cjs`;
  const stopwatch = `
    const loading = performance.now();
    const real = require(${JSON.stringify(real)});
    const loaded = performance.now() - loading;
    exports.activate = (context) => {
      const started = performance.now();
      real.activate(context);
      require("node:fs").appendFileSync(${JSON.stringify(record)}, loaded + performance.now() - started + " ");
    };`;
  renameSync(main, real);
  writeFileSync(main, stopwatch);
  try {
    for (let round = 0; round < 3; round++) {
      await page.reload();
      await statusBar.filter({ hasText: "tokens" }).waitFor();
    }
  } finally {
    renameSync(real, main);
  }
  return readFileSync(record, "utf8").trim().split(" ").map(Number);
}

/** Nothing when the new rows are the same as the old, since the page then stays as it is. */
function redrawTime({ input }: Editor, text: string): Promise<number | undefined> {
  return input.evaluate(
    (box: HTMLInputElement, value) =>
      new Promise<number | undefined>((resolve) => {
        const list = document.querySelector(".quick-input-list .monaco-list-rows") ?? box;
        const before = list.textContent;
        const started = performance.now();
        const observer = new MutationObserver(
          () => list.textContent !== before && resolve(performance.now() - started),
        );
        observer.observe(list, { childList: true, subtree: true, characterData: true });
        setTimeout(() => {
          observer.disconnect();
          resolve(undefined);
        }, 500);
        box.value = value;
        box.dispatchEvent(new InputEvent("input"));
      }),
    text,
  );
}

function peakMemory(pid: number | undefined): string {
  if (process.platform !== "linux") return "";
  const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return `${(Number(kilobytes) / 1024).toFixed(0)} MB`;
}

function prefixesOf(requests: readonly string[]): string[] {
  return requests.flatMap((request) => Array.from(request, (_, at) => request.slice(0, at + 1)));
}

async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}
