import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { cacheName } from "../../base/fingerprint";
import { cachePath, type Host } from "../../base/host";
import { MINUTE_MS } from "../../base/time";

/** A session starts the job at its first prompt, and then this often. */
const SESSION_PERIOD_MS = 10 * MINUTE_MS;
/** However many sessions a script starts, an agent has one job in this time. */
const AGENT_PERIOD_MS = 15_000;
const MARKS_KEPT = 64;

/** Starts `skrt learn --background` if it is due. The hook does not wait for it, and it ends by itself. */
export async function learnIfDue(host: Host, agent: string, session: string | undefined): Promise<void> {
  const folder = cachePath(host, "learn-jobs");
  const mark = (period: number, ...key: string[]) =>
    cachePath(host, "learn-jobs", cacheName([agent, ...key, String(Math.floor(host.now() / period))]));
  const sessionMark = mark(SESSION_PERIOD_MS, session ?? "");
  if (existsSync(sessionMark)) return;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(mark(AGENT_PERIOD_MS), "", { flag: "wx" });
    writeFileSync(sessionMark, "");
  } catch {
    // Either another hook has started the job, or the cache cannot be written and the job could store nothing.
    return;
  }
  const { spawnSkrt } = await import("../../base/spawn-skrt");
  spawnSkrt(host, ["learn", "--background", "--agent", agent], { cwd: host.cwd, stdio: "ignore" }).unref();
}

/** The background job does this, so that no prompt waits for it. */
export async function forgetOldJobs(host: Host): Promise<void> {
  (await import("../../cache/files")).pruneCaches(cachePath(host, "learn-jobs"), MARKS_KEPT);
}
