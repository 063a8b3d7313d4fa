import {
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { copyFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf, UserError } from "../../base/errors";
import { type Host, skrtPath, VERSION } from "../../base/host";
import { canonicalJson } from "../../base/json";
import { readIfPresent } from "../../base/read-file";
import { statOf } from "../../cache/trail";
import { whenNotInUse } from "../../edits/in-use";
import { replaceFile, withLock } from "../../edits/update-file";
import { servesTarget } from "../../embedding/local/layout";
import { LAUNCHER_NAMES, LAUNCHER_NOTE, type Launcher, launchers } from "./launcher";
import {
  compareVersion,
  copyPath,
  copyProblem,
  isComplete,
  launchersFor,
  MANIFEST_FILE,
  type Manifest,
  readManifest,
} from "./manifest";

const EXECUTABLES_KEPT = 4;

/** Hooks, router skills and the `skrt` on the PATH all run the copy. */
export function needsCopy(patches: readonly { kind: string }[]): boolean {
  return patches.some(({ kind }) => kind === "hook" || kind === "router" || kind === "command");
}

/** Says what a plan must do to the copy of skrt, given whether anything will run it afterwards. */
export function copyChange(host: Host, needed: boolean): "install" | "remove" | undefined {
  if (needed) return copyProblem(host) || isOutdated(host) ? "install" : undefined;
  return existsSync(copyPath(host)) || leftovers(host).length > 0 ? "remove" : undefined;
}

/** This does nothing if the copy is complete and at least as new as this program. The caller holds the plan lock. */
export async function installCopy(host: Host): Promise<void> {
  const earlier = readManifest(host);
  const runtimes = [...new Set([stableExecutable(host), ...(earlier?.runtimes ?? [])])]
    .filter((path) => existsSync(path))
    .slice(0, EXECUTABLES_KEPT)
    // Node starts several times faster than an editor does.
    .sort((a, b) => Number(isNode(b)) - Number(isNode(a)));
  const kept = isOutdated(host) ? undefined : earlier;
  const manifest = { ...(kept ?? { version: VERSION, files: programFiles(host) }), runtimes };
  const scripts = launchersFor(host, manifest);
  for (const { name } of scripts) {
    const path = skrtPath(host, "bin", name);
    if (isAnotherProgram(path))
      throw new UserError(`${path} is another program. Move it away, as hooks need that path.`);
  }
  if (!kept) await copyProgram(host, manifest);
  else if (canonicalJson(kept) !== canonicalJson(manifest))
    replaceFile(join(copyPath(host), MANIFEST_FILE), JSON.stringify(manifest));
  writeLauncherFiles(skrtPath(host, "bin"), scripts);
}

export function removeCopy(host: Host): void {
  // cmd reads a batch file line by line as it runs, and reports an error if the file has gone.
  const running = host.platform === "win32" && host.installDir === copyPath(host) ? "skrt.cmd" : undefined;
  const paths = LAUNCHER_NAMES.filter((name) => name !== running).map((name) => skrtPath(host, "bin", name));
  try {
    for (const path of paths) if (!isAnotherProgram(path)) rmSync(path, { force: true });
    removeProgram(host);
    removeLeftovers(host);
    rmdirSync(skrtPath(host, "bin"));
  } catch {
    // The folder holds something of the user's, or Windows has a file in use. The next disconnect tries again.
  }
}

/** Writes `skrt`, and on Windows `skrt.cmd`, into `folder`. They run the program in `host.installDir`. */
export async function writeLaunchers(host: Host, folder: string): Promise<void> {
  const executables = [...new Set([host.execPath, stableExecutable(host)])];
  await withLock(join(folder, "skrt"), () =>
    writeLauncherFiles(folder, launchers(host, join(host.installDir, "skrt.js"), executables)),
  );
}

function writeLauncherFiles(folder: string, scripts: readonly Launcher[]): void {
  mkdirSync(folder, { recursive: true });
  for (const { name, text } of scripts) {
    const path = join(folder, name);
    const runs = readIfPresent(path) === text && (name.endsWith(".cmd") || statSync(path).mode & 0o100);
    if (!runs) replaceFile(path, text, { mode: 0o755 });
  }
}

/** An AppImage is mounted at a new path each time that it starts, so only the image itself lasts. */
function stableExecutable({ execPath, env }: Host): string {
  return env.APPIMAGE && execPath.includes("/.mount_") ? env.APPIMAGE : execPath;
}

function isNode(path: string): boolean {
  return basename(path).startsWith("node");
}

function isAnotherProgram(path: string): boolean {
  const text = readIfPresent(path);
  return Boolean(text) && !text?.includes(LAUNCHER_NOTE);
}

function isOutdated(host: Host): boolean {
  const manifest = readManifest(host);
  if (!manifest || !isComplete(host, manifest)) return true;
  // The names of the code files hold their hashes, which tells two builds of one version apart.
  const order = compareVersion(manifest);
  return (
    order > 0 ||
    (order === 0 && Object.keys(programFiles(host)).some((file) => file.endsWith(".js") && !(file in manifest.files)))
  );
}

/** Lists the command's code, the models, and ONNX Runtime for this platform. */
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

async function copyProgram(host: Host, manifest: Manifest): Promise<void> {
  const draft = `${copyPath(host)}.new`;
  try {
    rmSync(draft, { recursive: true, force: true });
    for (const file of Object.keys(manifest.files)) {
      mkdirSync(dirname(join(draft, file)), { recursive: true });
      await copyFile(join(host.installDir, file), join(draft, file), constants.COPYFILE_FICLONE);
    }
    // Without it, a package.json in the home folder could make Node read the code as ES modules.
    replaceFile(join(draft, "package.json"), '{ "type": "commonjs" }\n');
    replaceFile(join(draft, MANIFEST_FILE), JSON.stringify(manifest));
    removeProgram(host);
    whenNotInUse(() => renameSync(draft, copyPath(host)));
  } catch (error) {
    throw new UserError(`Cannot copy skrt to ${copyPath(host)}: ${messageOf(error)}`);
  } finally {
    removeLeftovers(host);
  }
}

/**
 * Moves each file out of the copy, for `removeLeftovers`, and removes the folder. A running skrt has some of them open.
 * Windows lets such a file be renamed, but may not let it be deleted, nor its folder be renamed.
 */
function removeProgram(host: Host): void {
  const folder = copyPath(host);
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    const aside = `${folder}.old-${Math.random().toString(36).slice(2)}`;
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    for (const [at, { parentPath, name }] of files.entries())
      whenNotInUse(() => renameSync(join(parentPath, name), `${aside}-${at}`));
  }
  rmSync(folder, { recursive: true, force: true });
}

/** Lists what an earlier copy, or a killed plan, has left beside the copy. */
function leftovers(host: Host): string[] {
  const names = statOf(skrtPath(host))?.isDirectory() ? readdirSync(skrtPath(host)) : [];
  return names.filter((name) => /^program\.(new|old(-\w+-\d+)?)$/.test(name)).map((name) => skrtPath(host, name));
}

function removeLeftovers(host: Host): void {
  for (const path of leftovers(host)) {
    try {
      rmSync(path, { recursive: true, force: true });
    } catch {
      // Windows does not delete a library that a process has loaded. The next update or disconnect tries again.
    }
  }
}
