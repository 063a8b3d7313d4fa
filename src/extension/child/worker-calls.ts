import { DEFAULT_UNUSED_DAYS, hookFiles } from "../../library/parking";
import { PROVIDER_MODELS } from "../../library/provider";
import { watchedPaths } from "../../library/skills";
import { configPath } from "../../store/config";
import type { Host } from "../../store/host";
import { parkingStatePath } from "../../store/parked";

export { checkSkills, checkText } from "../../library/check";
export { doctorReport, parkingSaving, suggestPins } from "../../library/doctor";
export { listFolders } from "../../library/folders";
export { applyPlan, refreshRuntime, writeLaunchers } from "../../library/parking";
export { planSetup, setProvider, setupProvider } from "../../library/provider";
export { addDir, addPins, readSettings, removeDir, removePins, setEmbedder } from "../../library/settings";
export { addSource, listSources, removeSource, updateSources } from "../../library/sources";
export { fullOverview, overviewSince, skillsOverview } from "./overview";
export { previewPlan } from "./preview";

export function defaultUnusedDays(_host: Host): number {
  return DEFAULT_UNUSED_DAYS;
}

export async function pathsToWatch(host: Host): Promise<{ folders: string[]; files: string[] }> {
  const { folders, files } = await watchedPaths(host);
  return { folders, files: [...files, configPath(host), parkingStatePath(host), ...hookFiles(host)] };
}

export function providerChoices(_host: Host) {
  return PROVIDER_MODELS;
}

export function configFile(host: Host): string {
  return configPath(host);
}
