import { join } from "node:path";
import { launchers } from "../parking/launcher";
import { installRuntime, thisRuntime, writeScripts } from "../parking/runtime";
import { readManifest } from "../parking/runtime-check";
import { readState } from "../parking/state";
import type { Host } from "../store/host";
import { parkingStatePath } from "../store/parked";
import { withLock } from "../store/update-file";

export { applyPlan } from "../parking/apply";
export { describePlan } from "../parking/describe";
export { makePlan } from "../parking/make-plan";
export { changesNothing, needsIndex, type Plan, type PlanRequest } from "../parking/plan";
export { connectionStatus } from "../parking/status";
export { DEFAULT_UNUSED_DAYS } from "../parking/unused";

/** Writes `skrt`, and on Windows `skrt.cmd`, into `folder`. They run the program in `host.installDir`. */
export async function writeLaunchers(host: Host, folder: string): Promise<void> {
  const runtimes = [...new Set([host.execPath, thisRuntime(host)])];
  await withLock(join(folder, "skrt"), () =>
    writeScripts(folder, launchers(host, join(host.installDir, "skrt.js"), runtimes)),
  );
}

/** Brings the copy that hooks run up to this version, if there is one. It touches only `~/.skrt`. */
export async function refreshRuntime(host: Host): Promise<void> {
  if (readManifest(host)) await withLock(parkingStatePath(host), () => readManifest(host) && installRuntime(host));
}

/** Parked skills lose their way back when one of these changes. A damaged state has none: `connectionStatus` reports it. */
export function hookFiles(host: Host): string[] {
  try {
    const hooks = readState(host).claims.filter(({ kind }) => kind === "hook");
    return hooks.flatMap(({ changes }) => changes.flatMap((change) => ("file" in change ? change.file : [])));
  } catch {
    return [];
  }
}
