import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

/** `oldest` has the API version that the manifest asks for. Each release runs on one major version of Node. */
const RELEASES = {
  oldest: { version: "4.105.1", node: "22" },
  newest: { version: "4.151.0", node: "24" },
};

const wanted = process.env.CODE_SERVER ?? "newest";
if (!Object.hasOwn(RELEASES, wanted)) throw new Error(`CODE_SERVER must be oldest or newest, not ${wanted}.`);
export const RELEASE = RELEASES[wanted as keyof typeof RELEASES];

/** Installs code-server from npm, once, with a Node of its own from conda-forge. Returns the command that starts it. */
export function installCodeServer(): { node: string; entry: string } {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  const prefix = join(cache, "skill-router", `code-server-${RELEASE.version}`);
  const app = join(prefix, "package");
  const command = { node: join(prefix, "bin/node"), entry: join(app, "out/node/entry.js") };
  const finished = join(prefix, "installed");
  if (existsSync(finished)) return command;

  const env = { ...process.env, PATH: join(prefix, "bin") + delimiter + process.env.PATH, npm_config_nodedir: prefix };
  const run = (cwd: string, program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd, env, stdio: ["ignore", "ignore", "inherit"] });
  mkdirSync(cache, { recursive: true });
  if (!existsSync(command.node))
    run(cache, "micromamba", "create", "-yq", "-p", prefix, "-c", "conda-forge", `nodejs=${RELEASE.node}`);
  run(prefix, "npm", "pack", "--silent", `code-server@${RELEASE.version}`);
  run(prefix, "tar", "xzf", `code-server-${RELEASE.version}.tgz`);

  const vscode = join(app, "lib/vscode");
  takeWatcherFromRegistry(vscode);
  // The install scripts download from GitHub and compile much that no test uses. Only the terminal must be compiled.
  for (const folder of [app, vscode, join(vscode, "extensions")])
    run(folder, "npm", "install", "--omit=dev", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund", "--loglevel=error");
  run(vscode, "npm", "rebuild", "node-pty");
  writeFileSync(finished, "");
  return command;
}

/** Older releases name a commit of the file watcher on GitHub, which would have to be cloned and compiled. */
function takeWatcherFromRegistry(folder: string): void {
  const file = join(folder, "package.json");
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  if (!manifest.dependencies["@parcel/watcher"]?.includes("#")) return;
  manifest.dependencies["@parcel/watcher"] = "2.5.1";
  writeFileSync(file, JSON.stringify(manifest));
}
