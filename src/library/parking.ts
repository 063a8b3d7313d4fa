import { join } from "node:path";
import type { Host } from "../base/host";
import { withLock } from "../edits/update-file";
import { installCopy, lastingExecutable, writeLauncherFiles } from "../parking/install/installed-copy";
import { launchers } from "../parking/install/launcher";
import { readManifest } from "../parking/install/manifest";
import { readState } from "../parking/state";
import { parkingStatePath } from "../store/parked";

export { applyPlan } from "../parking/apply/apply";
export { describePlan } from "../parking/plan/describe";
export { makePlan } from "../parking/plan/make-plan";
export { changesNothing, needsIndex, type Plan, type PlanRequest } from "../parking/plan/plan";
export { DEFAULT_UNUSED_DAYS } from "../parking/plan/unused";
export { connectionStatus } from "../parking/status";

/** Writes `skrt`, and on Windows `skrt.cmd`, into `folder`. They run the program in `host.installDir`. */
export async function writeLaunchers(host: Host, folder: string): Promise<void> {
  const executables = [...new Set([host.execPath, lastingExecutable(host)])];
  await withLock(join(folder, "skrt"), () =>
    writeLauncherFiles(folder, launchers(host, join(host.installDir, "skrt.js"), executables)),
  );
}

/** Brings the copy that hooks run up to this version, if there is one. It touches only `~/.skrt`. */
export async function refreshCopy(host: Host): Promise<void> {
  if (readManifest(host)) await withLock(parkingStatePath(host), () => readManifest(host) && installCopy(host));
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
export { parkingStatePath } from "../store/parked";
