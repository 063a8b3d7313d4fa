import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../src/base/host";
import { formatNumber } from "../src/base/text";
import { LibraryClient } from "../src/extension/library-client";
import { arrange } from "../src/extension/tree/groups";
import { EXTENSIONS, newestVsix } from "../test/editor/support/code-server";
import { type Editor, openEditor } from "../test/editor/support/editor";
import { firstSkills, readQueries, readSkills } from "./support/data";
import { printTable } from "./support/table";
import { BUSY_MACHINE, median, timeJobs } from "./support/timing";
import { SIZES, usedHome } from "./support/used-home";

const ROUNDS = 3;

type Column = Map<string, string>;

/**
 * What the editor waits for, through the real child process and, once a VSIX is packaged, in code-server. On a busy
 * machine the embedder is off, and code-server is left out.
 */
export async function run(benchFolder: string): Promise<void> {
  const skills = readSkills(benchFolder);
  const typed = readQueries(benchFolder).filter(({ set }) => set === "typed");
  const requests = typed.slice(0, 6).map(({ query }) => query);
  const columns: Column[] = [];
  for (const size of SIZES) {
    const home = usedHome(firstSkills(skills, size));
    try {
      if (!BUSY_MACHINE) home.write(".skrt/config.json", {});
      const column = await measureChild(home.host, [...home.paths.values()][0] ?? "", requests);
      const inEditor = newestVsix() && !BUSY_MACHINE ? await measureEditor(home.host, requests) : [];
      columns.push(new Map([...column, ...inEditor]));
    } finally {
      await home.remove();
    }
  }
  const rows = [...(columns[0]?.keys() ?? [])].map((name) => [
    name,
    ...columns.map((column) => column.get(name) ?? ""),
  ]);
  printTable("The editor", ["", ...SIZES.map((size) => `${formatNumber(size)} skills`)], rows);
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

  for (const [name, ms] of await timeViews(library, skillFile)) times.set(name, ms);
  library.dispose();
  const unit = nodeStart?.ms ?? Number.NaN;
  const cells = [...times].map(([name, ms]): [string, string] => [
    name,
    `${ms.toFixed(ms < 10 ? 1 : 0)} ms (${(ms / unit).toFixed(1)}×)`,
  ]);
  return new Map([["`node -e 0`", `${unit.toFixed(0)} ms`], ...cells]);
}

/** Each step starts from what the one before it left, and the last leaves the home as the first found it. */
async function timeViews(library: LibraryClient, skillFile: string): Promise<Map<string, number>> {
  const samples = new Map<string, number[]>();
  async function step<T>(name: string, work: () => T): Promise<Awaited<T>> {
    const started = performance.now();
    const result = await work();
    samples.set(name, [...(samples.get(name) ?? []), performance.now() - started]);
    return result;
  }
  const overview = () => library.call("overviewSince", undefined);
  const diagnostics = () => library.call("checkText", skillFile, readFileSync(skillFile, "utf8"));
  const tree = await library.call("fullOverview");
  const paths = tree.skills.map(({ realPath }) => realPath);

  for (let round = 0; round < ROUNDS; round++) {
    appendFileSync(skillFile, "\nOne more step.");
    // A file that has only just been written is not cached yet.
    await sleep(50);
    await step("Tree, status bar and CodeLens data, after a save", overview);
    await step("Diagnostics of one file, after a save", diagnostics);
    await step("Diagnostics of all files, after a save", () => library.call("checkSkills"));
    await step("Diagnostics of one file, while typing", diagnostics);
    await step("Tree, status bar and CodeLens data", overview);
    await step("Grouping and sorting the tree", () =>
      arrange(tree, { grouping: "state", sorting: "cost", filter: "", agent: undefined }),
    );
    await step("One look for changed files", () => library.call("filesStamp"));
    await step("Report data", () => library.call("doctorReport"));
    await step("Report: the saving of all skills ticked", () =>
      library.call("parkingSaving", { agent: "claude", paths }),
    );
    await step("Trigger cases for the Testing view", () => library.call("findFolderCases"));
    await step("Plan to park one skill", () => library.call("previewPlan", { action: "park", names: [skillFile] }));
    const { plan } = await step("Plan to fit the listing", () =>
      library.call("previewPlan", { action: "park", fit: {} }),
    );
    await step("Applying it", () => library.callOnce("applyPlan", plan));
    await step("Tree, status bar and CodeLens data, after that", overview);
    const undo = await step("Plan to undo it", () => library.call("previewPlan", { action: "undo" }));
    await library.callOnce("applyPlan", undo.plan);
    await overview();
  }
  return new Map([...samples].map(([name, times]) => [name, median(times)]));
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
