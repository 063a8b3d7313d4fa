import { statSync } from "node:fs";
import type { Host } from "../../base/host";
import { doctorReport } from "../../library/doctor";
import { DEFAULT_UNUSED_DAYS, filesThatDrift, setupPath } from "../../library/parking";
import { PROVIDER_MODELS } from "../../library/provider";
import { configPath } from "../../library/settings";
import { catalogStamp } from "../../library/skills";
import { editToAddCase } from "../../library/triggers";

export { checkSkills, checkText } from "../../library/check";
export { doctorReport, historyStamp, parkingSaving, suggestPins } from "../../library/doctor";
export { countSkillsIn, removableFolders } from "../../library/folders";
export { applyPlan, refreshCopy, writeLaunchers } from "../../library/parking";
export { planSetup, setProvider, setupProvider } from "../../library/provider";
export { addDir, addPins, readSettings, removeDir, removePins, setEmbedder } from "../../library/settings";
export { addSource, listSources, removeSource, updateSources } from "../../library/sources";
export { casesFileOf, findFolderCases } from "../../library/triggers";
export { fullOverview, overviewSince, skillsOverview } from "./overview";
export { previewPlan } from "./preview";

export function defaultUnusedDays(_host: Host): number {
  return DEFAULT_UNUSED_DAYS;
}

/** Changes whenever a file that the overview is made from does, apart from the agents' histories. */
export async function filesStamp(host: Host): Promise<string> {
  const files = [configPath(host), ...filesThatDrift(host)];
  const stats = files.map((file) => statSync(file, { throwIfNoEntry: false }));
  return JSON.stringify([await catalogStamp(host), stats.map((each) => [each?.ctimeMs, each?.size])]);
}

export function caseEdit(_host: Host, ...args: Parameters<typeof editToAddCase>) {
  return editToAddCase(...args);
}

export function providerChoices(_host: Host) {
  return PROVIDER_MODELS;
}

export function setupFile(host: Host): string {
  return setupPath(host);
}

export function configFile(host: Host): string {
  return configPath(host);
}

export async function listingText(host: Host, agent: string): Promise<string> {
  return (await doctorReport(host, { agents: [agent], advises: false })).agents[0]?.listing.text ?? "";
}
