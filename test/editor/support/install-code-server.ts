import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

type Run = (cwd: string, program: string, ...args: string[]) => unknown;

/** `oldest` has the API version that the manifest asks for. Each release runs on one major version of Node. */
const RELEASES = {
  oldest: { version: "4.105.1", node: "22", install: installOldest },
  newest: { version: "4.151.0", node: "24", install: installNewest },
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
  const run: Run = (cwd, program, ...args) =>
    execFileSync(program, args, { cwd, env, stdio: ["ignore", "ignore", "inherit"] });
  mkdirSync(cache, { recursive: true });
  if (!existsSync(command.node))
    run(cache, "micromamba", "create", "-yq", "-p", prefix, "-c", "conda-forge", `nodejs=${RELEASE.node}`);
  run(prefix, "npm", "pack", "--silent", `code-server@${RELEASE.version}`);
  run(prefix, "tar", "xzf", `code-server-${RELEASE.version}.tgz`);
  RELEASE.install(run, app, join(app, "lib/vscode"));
  writeFileSync(finished, "");
  return command;
}

function installOldest(run: Run, app: string, vscode: string): void {
  // It names a commit of the file watcher on GitHub, which would have to be cloned and compiled.
  run(vscode, "npm", "pkg", "set", "dependencies.@parcel/watcher=2.5.1");
  rmSync(join(vscode, "npm-shrinkwrap.json"), { force: true });
  installPackages(run, app, vscode);
  run(app, "npm", "rebuild", "argon2", "--build-from-source");
}

function installNewest(run: Run, app: string, vscode: string): void {
  // A registry's mirror may lack these builds. No test uses Copilot's own agent, the diff editor or a proxy.
  run(vscode, "npm", "pkg", "delete", "dependencies.@microsoft/copilot-sdk", "dependencies.@vscode/diff");
  run(vscode, "npm", "pkg", "set", "dependencies.@vscode/proxy-agent=>=0.46.0");
  installPackages(run, app, vscode);
  // The server imports two names from Copilot's SDK when it starts.
  const sdk = join(vscode, "node_modules/@microsoft/copilot-sdk");
  mkdirSync(sdk, { recursive: true });
  writeFileSync(join(sdk, "package.json"), '{ "type": "module", "exports": "./index.js" }');
  writeFileSync(join(sdk, "index.js"), "export const CopilotClient = undefined, RuntimeConnection = undefined;");
}

/** The install scripts download from GitHub and compile much that no test uses, so only the terminal's is run. */
function installPackages(run: Run, app: string, vscode: string): void {
  const flags = ["--omit=dev", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund", "--loglevel=error"];
  for (const folder of [app, vscode]) run(folder, "npm", "install", ...flags);
  run(vscode, "npm", "rebuild", "node-pty");
}
