import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import type { Host } from "../../base/host";
import { spawnSkrt } from "../../base/spawn-skrt";
import { doctorReport } from "../../library/doctor";
import { DEFAULT_UNUSED_DAYS, hookFiles, parkingStatePath } from "../../library/parking";
import { PROVIDER_MODELS } from "../../library/provider";
import { configPath } from "../../library/settings";
import { watchedPaths } from "../../library/skills";
import type { Watched } from "./messages";

export { checkSkills, checkText } from "../../library/check";
export { doctorReport, parkingSaving, suggestPins } from "../../library/doctor";
export { listFolders } from "../../library/folders";
export { applyPlan, refreshCopy, writeLaunchers } from "../../library/parking";
export { planSetup, setProvider, setupProvider } from "../../library/provider";
export { addDir, addPins, readSettings, removeDir, removePins, setEmbedder } from "../../library/settings";
export { addSource, listSources, removeSource, updateSources } from "../../library/sources";
export { fullOverview, overviewSince, skillsOverview } from "./overview";
export { previewPlan } from "./preview";

export function defaultUnusedDays(_host: Host): number {
  return DEFAULT_UNUSED_DAYS;
}

export async function pathsToWatch(host: Host): Promise<Watched> {
  const { folders, files: read } = await watchedPaths(host);
  const files = [...read, configPath(host), parkingStatePath(host), ...hookFiles(host)];
  const missing = [...new Set([...folders, ...files.map(dirname)])].filter((folder) => !existsSync(folder));
  return { folders, files, missing };
}

export function providerChoices(_host: Host) {
  return PROVIDER_MODELS;
}

export function configFile(host: Host): string {
  return configPath(host);
}

export async function listingText(host: Host, agent: string): Promise<string> {
  return (await doctorReport(host, { agents: [agent] })).agents[0]?.listing.text ?? "";
}

/** From `skrt` itself, which words it. Its own process also keeps the model that it tries out of this thread. */
export async function statusText(host: Host): Promise<string> {
  const { stdout, stderr } = spawnSkrt(host, ["status"], { cwd: host.cwd, stdio: ["ignore", "pipe", "pipe"] });
  return (await Promise.all([stderr, stdout].map((stream) => (stream ? text(stream) : "")))).join("");
}
