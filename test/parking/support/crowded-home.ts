import type { Scratch } from "../../support/scratch";
import { claudeHistory } from "./parking-home";

const PLUGINS = Array.from({ length: 8 }, (_, at) => `pack${at}`);
const TEXT =
  "Runs one routine of the team: checks its settings, applies the agreed steps and reports what changed. ".repeat(3);

export const USED = ["own-0", "own-1", "own-2", ...PLUGINS.map((plugin) => `${plugin}:job-3`)];

/** A Claude Code home of 170 skills, 120 of them in eight plugins, of which each has one skill in use. */
export function crowdedHome(box: Scratch): void {
  for (let at = 0; at < 50; at++) box.skill(`own-${at}`, `Own ${at}. ${TEXT}`);
  const folderOf = (plugin: string) => box.path(".claude/plugins/cache/market", plugin, "1.0.0");
  for (const plugin of PLUGINS)
    for (let at = 0; at < 15; at++)
      box.skill(`job-${at}`, `${plugin} ${at}. ${TEXT}`, { root: `${folderOf(plugin)}/skills` });
  const byId = (value: (plugin: string) => unknown) =>
    Object.fromEntries(PLUGINS.map((plugin) => [`${plugin}@market`, value(plugin)]));
  box.write(".claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: byId((plugin) => [{ scope: "user", installPath: folderOf(plugin) }]),
  });
  const installLocation = box.path(".claude/plugins/marketplaces/market");
  box.write(`${installLocation}/.claude-plugin/marketplace.json`, {
    name: "market",
    owner: { name: "team" },
    plugins: PLUGINS.map((name) => ({ name, source: `./${name}` })),
  });
  box.write(".claude/plugins/known_marketplaces.json", {
    market: {
      source: { source: "github", repo: "example/market" },
      installLocation,
      lastUpdated: new Date().toISOString(),
    },
  });
  box.write(".claude/settings.json", { cleanupPeriodDays: 999, enabledPlugins: byId(() => true) });
  const skillUsage = Object.fromEntries(
    USED.map((name) => [name, { usageCount: 1, lastUsedAt: Date.now() - 86_400_000 }]),
  );
  box.write(".claude.json", { skillUsage });
  claudeHistory(box, 45, USED);
}
