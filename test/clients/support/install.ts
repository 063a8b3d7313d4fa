import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { lock } from "proper-lockfile";

/** Outside the checkout, so that no client finds this project's files or packages. */
const CACHE = process.env.SKRT_CLIENT_CACHE ?? join(tmpdir(), "skrt-agent-clients");
const run = promisify(execFile);
const latest = new Map<string, Promise<string>>();

/** The weekly workflow sets `SKRT_CLIENTS=latest`, to learn when an agent has changed. */
export function pinnedOrLatest(pinned: string): string {
  return process.env.SKRT_CLIENTS === "latest" ? "latest" : pinned;
}

/** Installs a package once, with its scripts off, and gives its `node_modules`. */
export async function installPackage(id: string, name: string, wanted: string): Promise<string> {
  const version = wanted === "latest" ? await latestVersion(name) : wanted;
  const folder = join(CACHE, `${id}-${version}`);
  await once(folder, join(folder, "installed"), async () => {
    mkdirSync(folder, { recursive: true });
    const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
    await run("npm", ["install", ...flags, `${name}@${version}`], { cwd: folder });
    writeFileSync(join(folder, "installed"), "");
  });
  return join(folder, "node_modules");
}

/** This Node if it is new enough, or else conda-forge's. */
export async function node22(): Promise<string> {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  const folder = join(CACHE, "node22");
  const node = join(folder, "bin", "node");
  await once(folder, node, () =>
    run("micromamba", ["create", "-y", "-q", "-p", folder, "-c", "conda-forge", "nodejs=22"]).catch((cause) => {
      throw new Error("Qwen Code needs Node 22: run the tests with it, or put micromamba on the PATH.", { cause });
    }),
  );
  return node;
}

function latestVersion(name: string): Promise<string> {
  const version = latest.get(name) ?? run("npm", ["view", name, "version"]).then(({ stdout }) => stdout.trim());
  latest.set(name, version);
  return version;
}

/** Test files run side by side, and each may be the first to need a client. */
async function once(folder: string, proof: string, install: () => Promise<unknown>): Promise<void> {
  mkdirSync(CACHE, { recursive: true });
  const release = await lock(folder, { realpath: false, retries: { retries: 600, factor: 1, minTimeout: 500 } });
  try {
    if (!existsSync(proof)) await install();
  } finally {
    await release();
  }
}
