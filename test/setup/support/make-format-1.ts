// Writes format-1.json: the files that the first release left in a home, after each of a run of plans.
// Usage: tsx test/setup/support/make-format-1.ts PATH/TO/skrt.js, built at commit 9534eef.
import { execFileSync } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createScratch } from "../../support/create-scratch";

const PLANS = [
  "park pdf-forms",
  "park changelog --hide --agent claude",
  "disable sql-review --agent codex --agent gemini",
  "park --plugin tools@market",
  "park deploy",
  "park slides --move --agent cursor",
  "unpark pdf-forms --agent copilot",
];

const box = createScratch();
for (const folder of [".codex", ".gemini", ".config/opencode", ".copilot", ".cursor", ".claude/skills"])
  mkdirSync(box.path(folder), { recursive: true });
for (const name of ["pdf-forms", "sql-review", "changelog", "slides"]) {
  box.skill(name, `Does the ${name} job.`, { root: ".agents/skills" });
  symlinkSync(`../../.agents/skills/${name}`, box.path(".claude/skills", name));
}
box.skill("deploy", "Ships this project.", { root: "project/.claude/skills" });
const plugin = ".claude/plugins/cache/market/tools/1.0.0";
box.skill("lint", "Lints the code.", { root: `${plugin}/skills` });
box.write(".claude/plugins/installed_plugins.json", {
  plugins: { "tools@market": [{ installPath: box.path(plugin) }] },
});
box.write(".claude/settings.json", { enabledPlugins: { "tools@market": true }, skillOverrides: { changelog: "on" } });
box.write(".codex/config.toml", "# mine\n");
box.write(".skrt/config.json", { embedder: "off" });

function snapshot(wanted: RegExp, folder = "", found: Record<string, string | { link: string } | null> = {}) {
  for (const name of readdirSync(box.path(folder))) {
    const path = join(folder, name);
    const stats = lstatSync(box.path(path));
    if (stats.isDirectory()) snapshot(wanted, path, found);
    if (!wanted.test(path)) continue;
    if (stats.isSymbolicLink()) found[path] = { link: readlinkSync(box.path(path)) };
    else found[path] = stats.isFile() ? readFileSync(box.path(path), "utf8") : null;
  }
  return found;
}

const homes = [snapshot(/^(?!\.skrt)/)];
for (const plan of PLANS) {
  execFileSync(process.execPath, [process.argv[2] ?? "", ...plan.split(" "), "--yes"], { cwd: box.cwd, env: box.env });
  homes.push(snapshot(/^(?!\.skrt)/));
}
// Each home is stored as its difference from the one before, in which `false` is a path that has gone.
const differences = homes.map((home, at) => {
  const before = homes[at - 1] ?? {};
  const paths = Object.keys({ ...before, ...home }).filter(
    (path) => JSON.stringify(home[path]) !== JSON.stringify(before[path]),
  );
  return Object.fromEntries(paths.map((path) => [path, path in home ? home[path] : false]));
});
const text = JSON.stringify(
  { plans: PLANS, differences, skrt: snapshot(/^\.skrt.(state.(parking|plans)|shelf)/) },
  null,
  1,
);
writeFileSync(join(import.meta.dirname, "format-1.json"), `${text.replaceAll(box.home, "{HOME}")}\n`);
void box.remove();
