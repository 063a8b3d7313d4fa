import { join } from "node:path";
import type { Host } from "../base/host";
import { withLock } from "../edits/update-file";
import { withPlanLock } from "../parking/apply/apply";
import { installCopy, stableExecutable, writeLauncherFiles } from "../parking/install/installed-copy";
import { launchers } from "../parking/install/launcher";
import { readManifest } from "../parking/install/manifest";

export { applyPlan } from "../parking/apply/apply";
export { describePlan, summarisePlan } from "../parking/plan/describe";
export { makePlan } from "../parking/plan/make-plan";
export { canBeUndone, changesNothing, needsIndex, type Plan, type PlanRequest } from "../parking/plan/plan";
export { DEFAULT_UNUSED_DAYS } from "../parking/plan/unused";
export { connectionStatus, filesThatDrift } from "../parking/status";

/** Writes `skrt`, and on Windows `skrt.cmd`, into `folder`. They run the program in `host.installDir`. */
export async function writeLaunchers(host: Host, folder: string): Promise<void> {
  const executables = [...new Set([host.execPath, stableExecutable(host)])];
  await withLock(join(folder, "skrt"), () =>
    writeLauncherFiles(folder, launchers(host, join(host.installDir, "skrt.js"), executables)),
  );
}

/** Brings the copy that hooks run up to this version, if there is one. It touches only `~/.skrt`. */
export async function refreshCopy(host: Host): Promise<void> {
  if (readManifest(host)) await withPlanLock(host, () => readManifest(host) && installCopy(host));
}

export { setupPath } from "../setup/setup";
