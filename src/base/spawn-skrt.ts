import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { join } from "node:path";
import type { Host } from "./host";

/** Starts another `skrt`, which outlives this process. One that cannot start simply does nothing. */
export function spawnSkrt(host: Host, args: string[], options: { cwd: string; stdio: StdioOptions }): ChildProcess {
  const env = { ...host.env, ELECTRON_RUN_AS_NODE: "1" };
  const script = join(host.installDir, "skrt.js");
  return spawn(host.execPath, [script, ...args], { ...options, env, detached: true, windowsHide: true }).on(
    "error",
    () => {},
  );
}
