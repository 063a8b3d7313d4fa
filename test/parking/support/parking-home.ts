import { cpSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, utimesSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Host } from "../../../src/base/host";
import { DAY_MS } from "../../../src/base/time";
import { Reader } from "../../../src/cache/reader";
import { openCatalog } from "../../../src/catalog/catalog";
import { findHiddenSkills } from "../../../src/hook/hidden";
import { applyPlan, connectionStatus, describePlan, makePlan, type PlanRequest } from "../../../src/library/parking";
import { readConfig } from "../../../src/store/config";
import { DIST, type Scratch, scratch } from "../../support/scratch";
import { claudeLines, daysAgo, jsonLines } from "../../support/transcripts";

export const SKILLS = {
  "pdf-forms": "Fill in, flatten and sign PDF forms.",
  "sql-review": "Review SQL queries for missing indexes and slow joins.",
  changelog: "Write a changelog from the commits since the last release.",
};

export const AGENT_HOMES = [
  ".claude",
  ".codex",
  ".gemini",
  ".config/opencode",
  ".copilot",
  ".qwen",
  ".cursor",
  ".vscode",
];

export type ParkingHome = ReturnType<typeof parkingHome>;

/** A scratch home whose `skrt` has no model, so that connecting copies little and keywords rank. */
export function parkingHome(homeName?: string) {
  const box = scratch(homeName);
  const installDir = join(box.root, "install");
  cpSync(DIST, installDir, { recursive: true, filter: (path) => path === DIST || /^skrt.*\.js$/.test(basename(path)) });
  const host = { ...box.host, installDir };
  box.write(".skrt/config.json", { embedder: "off" });

  /** The library as it works from another folder, profile or home. */
  function at(changed: Partial<Host>) {
    const there = { ...host, ...changed, env: { ...host.env, ...changed.env } };
    return {
      host: there,
      async run(request: PlanRequest) {
        const plan = await makePlan(there, request);
        await applyPlan(there, plan);
        return { ...plan, text: describePlan(there, plan) };
      },
      drift: async () => (await connectionStatus(there)).flatMap(({ drift }) => drift.map(({ kind }) => kind)),
      /** The parked skills that the hook would offer for a fitting prompt. */
      async offers(agent: string) {
        const catalog = await openCatalog(there, readConfig(there));
        const { hidden } = await findHiddenSkills(there, new Reader(there.env), catalog, agent, undefined);
        return [...hidden.values()].flatMap(({ name, reason }) => (reason === "parked" ? name : [])).sort();
      },
    };
  }

  /** What the built hook says, or "". */
  async function hook(agent: string, prompt: string, extra: object = {}, env: Record<string, string> = {}) {
    const input = JSON.stringify({ session_id: Math.random().toString(), cwd: box.cwd, prompt, ...extra });
    const { stdout, stderr, code } = await box.skrt(["hook", "--agent", agent], { input, env });
    if (code !== 0 || stderr) throw new Error(`The hook exited with ${code}: ${stderr}`);
    const reply = JSON.parse(stdout || "{}");
    return String(
      reply.hookSpecificOutput?.additionalContext ?? reply.additionalContext ?? reply.additional_context ?? "",
    );
  }

  return {
    ...box,
    ...at({}),
    at,
    hook,
    settings: (file = ".claude/settings.json") => JSON.parse(box.read(file)),
    install: (root = ".claude/skills") => Object.entries(SKILLS).map(([name, text]) => box.skill(name, text, { root })),
    find: (...folders: string[]) => folders.map((folder) => mkdirSync(box.path(folder), { recursive: true })),
    files: () => filesIn(box.home),
  };
}

/** Every file, link and folder but our own, with its bytes and mode. */
export function filesIn(home: string, folder = home, found: Record<string, string> = {}): Record<string, string> {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (name === ".skrt") continue;
    if (stats.isDirectory()) filesIn(home, path, found);
    const content = stats.isFile() ? `${stats.mode} ${readFileSync(path, "latin1")}` : "folder";
    found[relative(home, path)] = stats.isSymbolicLink() ? `link to ${readlinkSync(path)}` : content;
  }
  return found;
}

export function backdate(file: string, days: number): string {
  const then = new Date(Date.now() - days * DAY_MS);
  for (const path of [file, dirname(file)]) utimesSync(path, then, then);
  return file;
}

/** A Claude Code history that starts `days` ago, in which these skills were used yesterday. */
export function claudeHistory(box: Pick<Scratch, "write" | "cwd">, days: number, used: readonly string[]): void {
  const opening = { ...claudeLines(daysAgo(days)).prompt("hi"), cwd: box.cwd };
  box.write(".claude/projects/old/s.jsonl", jsonLines(opening, ...used.map((skill) => claudeLines().skillCall(skill))));
}
