import { constants, existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf, UserError } from "../../base/errors";
import { type Host, skrtPath, VERSION } from "../../base/host";
import { canonical } from "../../base/json";
import { readIfPresent } from "../../base/read-file";
import { replaceFile } from "../../edits/update-file";
import { servesTarget } from "../../embedding/local/layout";
import type { Claim } from "../plan/plan";
import { LAUNCHER_NOTE, type Launcher } from "./launcher";
import {
  compareVersion,
  isWhole,
  launchersFor,
  MANIFEST_FILE,
  type RuntimeManifest,
  readManifest,
  runtimeFault,
  runtimePath,
} from "./manifest";

const RUNTIMES_KEPT = 4;

export function usesRuntime(claims: readonly Claim[]): boolean {
  return claims.some(({ kind }) => kind === "hook" || kind === "router" || kind === "command");
}

/** What a plan that ends with these claims does to the copy. */
export function runtimeChange(host: Host, claims: readonly Claim[]): "install" | "remove" | undefined {
  if (usesRuntime(claims)) return runtimeFault(host) || needsCopy(host) ? "install" : undefined;
  // A killed plan can leave half a copy beside it.
  return [runtimePath(host), ...asides(host)].some((path) => existsSync(path)) ? "remove" : undefined;
}

/** Does nothing if the copy is whole and at least as new as this program. The caller holds the plan lock. */
export async function installRuntime(host: Host): Promise<void> {
  const earlier = readManifest(host);
  const runtimes = [...new Set([thisRuntime(host), ...(earlier?.runtimes ?? [])])]
    .filter((path) => existsSync(path))
    .slice(0, RUNTIMES_KEPT)
    // Node starts several times faster than an editor does.
    .sort((a, b) => Number(isNode(b)) - Number(isNode(a)));
  const kept = needsCopy(host) ? undefined : earlier;
  const manifest = { ...(kept ?? { version: VERSION, files: programFiles(host) }), runtimes };
  const scripts = launchersFor(host, manifest);
  for (const { name } of scripts) {
    const path = skrtPath(host, "bin", name);
    if (isForeign(path)) throw new UserError(`${path} is another program. Move it away, as hooks need that path.`);
  }
  if (!kept) await copyProgram(host, manifest);
  else if (canonical(kept) !== canonical(manifest))
    replaceFile(join(runtimePath(host), MANIFEST_FILE), JSON.stringify(manifest));
  writeScripts(skrtPath(host, "bin"), scripts);
}

export function removeRuntime(host: Host): void {
  const scripts = ["skrt", "skrt.cmd"].map((name) => skrtPath(host, "bin", name)).filter((path) => !isForeign(path));
  try {
    for (const path of [...scripts, ...asides(host), runtimePath(host)]) rmSync(path, { recursive: true, force: true });
    rmdirSync(skrtPath(host, "bin"));
  } catch {
    // The folder holds something of the user's, or Windows has a file in use. The next disconnect tries again.
  }
}

export function writeScripts(folder: string, scripts: readonly Launcher[]): void {
  mkdirSync(folder, { recursive: true });
  for (const { name, text } of scripts) {
    const path = join(folder, name);
    const runs = readIfPresent(path) === text && (name.endsWith(".cmd") || statSync(path).mode & 0o100);
    if (!runs) replaceFile(path, text, { mode: 0o755 });
  }
}

/** An AppImage is mounted at a new path each time that it starts, so only the image itself lasts. */
export function thisRuntime({ execPath, env }: Host): string {
  return env.APPIMAGE && execPath.includes("/.mount_") ? env.APPIMAGE : execPath;
}

function isNode(path: string): boolean {
  return basename(path).startsWith("node");
}

function isForeign(path: string): boolean {
  const text = readIfPresent(path);
  return Boolean(text) && !text?.includes(LAUNCHER_NOTE);
}

function needsCopy(host: Host): boolean {
  const manifest = readManifest(host);
  if (!manifest || !isWhole(host, manifest)) return true;
  // The names of the code files hold their hashes, which tells two builds of one version apart.
  const order = compareVersion(manifest);
  return (
    order > 0 ||
    (order === 0 && Object.keys(programFiles(host)).some((file) => file.endsWith(".js") && !(file in manifest.files)))
  );
}

/** The command line's code, the models, and the ONNX runtime for this platform. */
function programFiles(host: Host, folder = ""): Record<string, number> {
  const files: Record<string, number> = {};
  for (const name of readdirSync(join(host.installDir, folder))) {
    const file = join(folder, name);
    const wanted = folder
      ? servesTarget(file, `${host.platform}-${process.arch}`)
      : /^(skrt.*\.js|models|runtime)$/.test(name);
    const stats = wanted ? statSync(join(host.installDir, file)) : undefined;
    if (stats) Object.assign(files, stats.isDirectory() ? programFiles(host, file) : { [file]: stats.size });
  }
  return files;
}

/** The old copy is renamed away, never overwritten: a running hook has its model mapped. */
async function copyProgram(host: Host, manifest: RuntimeManifest): Promise<void> {
  const [fresh, old] = asides(host);
  try {
    for (const path of [fresh, old]) rmSync(path, { recursive: true, force: true });
    for (const file of Object.keys(manifest.files)) {
      mkdirSync(dirname(join(fresh, file)), { recursive: true });
      await copyFile(join(host.installDir, file), join(fresh, file), constants.COPYFILE_FICLONE);
    }
    // Without it, a package.json in the home folder could make Node read the code as ES modules.
    replaceFile(join(fresh, "package.json"), '{ "type": "commonjs" }\n');
    replaceFile(join(fresh, MANIFEST_FILE), JSON.stringify(manifest));
    if (existsSync(runtimePath(host))) renameSync(runtimePath(host), old);
    renameSync(fresh, runtimePath(host));
    rmSync(old, { recursive: true, force: true });
  } catch (error) {
    rmSync(fresh, { recursive: true, force: true });
    throw new UserError(`Cannot copy skrt to ${runtimePath(host)}: ${messageOf(error)}`);
  }
}

function asides(host: Host): [fresh: string, old: string] {
  return [`${runtimePath(host)}.new`, `${runtimePath(host)}.old`];
}
