import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Host } from "../../src/base/host";

/** Where other work makes the wall clock useless, times are the CPU time of all of a process's threads. */
export const BUSY_MACHINE = process.env.BENCH_BUSY === "1";
const REPORT_USAGE = ["--require", join(import.meta.dirname, "report-usage.cjs")];

/** One run of Node. */
export interface Job {
  args: string[];
  input?: string | (() => string);
  /** Where it runs, if not with the others. */
  host?: Host;
  /** Runs before each round, untimed. */
  prepare?(): void;
}

export interface Timing {
  ms: number;
  /** As a multiple of `node -e 0` in the same rounds. */
  times: number;
}

/** Median time of whole processes. The jobs take turns with `node -e 0`, so a busy moment hits them all. */
export function timeJobs(host: Host, jobs: readonly Job[], rounds: number): Timing[] {
  const all = [{ args: ["-e", "0"] }, ...jobs];
  const samples = all.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, job] of all.entries()) samples[at]?.push(runJob(host, job).ms);
  }
  while ((samples[0]?.length ?? 0) < 15) samples[0]?.push(runJob(host, { args: ["-e", "0"] }).ms);
  const [start = 1, ...medians] = samples.map(median);
  return medians.map((ms) => ({ ms, times: ms / start }));
}

/** One run, with its peak memory. */
export function measureOnce(host: Host, job: Job): { ms: number; megabytes: number } {
  const { ms, stderr } = runJob(host, job, true);
  return { ms, megabytes: Number(/peak-kilobytes (\d+)/.exec(stderr)?.[1]) / 1024 };
}

export function peakMegabytes(host: Host, job: Job): number {
  return measureOnce(host, job).megabytes;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

function runJob(host: Host, job: Job, reportsUsage = BUSY_MACHINE): { ms: number; stderr: string } {
  const { cwd, env, execPath } = job.host ?? host;
  job.prepare?.();
  const input = typeof job.input === "function" ? job.input() : (job.input ?? "");
  const timer = join(import.meta.dirname, "run-timed.cjs");
  const report = execFileSync(execPath, [timer, ...(reportsUsage ? REPORT_USAGE : []), ...job.args], {
    cwd,
    env,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const { ms, status, stderr } = JSON.parse(report) as { ms: number; status: number | null; stderr: string };
  // `check` exits 1 when it finds errors, and says nothing on stderr.
  if (status !== 0 && /^skrt: |Error/m.test(stderr)) throw new Error(`${job.args.join(" ").slice(0, 200)}: ${stderr}`);
  return { ms: BUSY_MACHINE ? Number(/cpu-microseconds (\d+)/.exec(stderr)?.[1]) / 1000 : ms, stderr };
}
