import { dirname } from "node:path";
import { agentById } from "../agents";
import { cachePath, type Host } from "../base/host";
import { HOUR_MS } from "../base/time";
import type { Reader } from "../cache/reader";
import { remember } from "../cache/remember";
import { parkingFiles } from "../setup/parked";

/**
 * Tells whether the agent sees every skill in full, with room to spare. Checking each `SKILL.md` would cost more than
 * Node's own start, and editing one cannot use that room up, so this watches only the folders and settings, for up to
 * an hour.
 */
export function hidesNothing(host: Host, agent: string, model: string | undefined): Promise<boolean> {
  const key = ["quiet", agent, host.cwd, model ?? "", String(Math.floor(host.now() / HOUR_MS))];
  return remember(host, key, (reader) => check(host, reader, agent, model));
}

async function check(host: Host, reader: Reader, agent: string, model: string | undefined): Promise<boolean> {
  const [{ freshCatalog }, { configPath, readConfig }] = await Promise.all([
    import("../catalog/catalog"),
    import("../store/config"),
  ]);
  for (const path of [cachePath(host, "catalogs"), configPath(host), ...parkingFiles({ host })]) reader.stat(path);
  agentById(agent).homeFolder({ host, reader });
  const catalog = freshCatalog(host, readConfig(host));
  if (!catalog?.summary.foundAgents.includes(agent)) return false;
  const { roots, entries } = await catalog.inventory(agent);
  const folders = [
    ...roots.map(({ path }) => path),
    ...entries.flatMap(({ path }) => (path ? dirname(dirname(path)) : [])),
  ];
  for (const path of [...folders, ...catalog.settingsFiles()]) reader.stat(path);
  const { hidden, hasSpareBudget } = await (await import("./hidden")).findHiddenSkills(
    host,
    reader,
    catalog,
    agent,
    model,
  );
  return hasSpareBudget && hidden.size === 0;
}
