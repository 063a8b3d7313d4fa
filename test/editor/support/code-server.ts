import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";

const VERSION = "4.114.0";
const CHECKOUT = resolve(import.meta.dirname, "../../..");
const PREFIX = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "skill-router", `code-server-${VERSION}`);
const NODE = join(PREFIX, "bin", "node");
const ENTRY = join(PREFIX, "share/code-server/out/node/entry.js");
export const EXTENSIONS = join(CHECKOUT, "test-results", "extensions");

export interface CodeServer {
  url: string;
  pid: number;
  stop(): Promise<void>;
}

/** Starts code-server on a free loopback port, with the packaged VSIX installed and its own data under `folder`. */
export async function startCodeServer(
  folder: string,
  env: NodeJS.ProcessEnv,
  options: { settings: object; workspaceTrust: boolean },
): Promise<CodeServer> {
  installCodeServer();
  const args = [ENTRY, "--user-data-dir", folder, "--extensions-dir", EXTENSIONS, "--config", join(folder, "config")];
  // An empty gallery keeps it from contacting Open VSX.
  const fullEnv = { ...env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: join(folder, "data"), SHELL: "/bin/bash" };
  mkdirSync(join(folder, "User"), { recursive: true });
  writeFileSync(join(folder, "User", "settings.json"), JSON.stringify(options.settings));
  writeFileSync(join(folder, "config"), "auth: none\nbind-addr: 127.0.0.1:0\n");
  await installVsix(args, fullEnv);

  args.push("--disable-telemetry", "--disable-update-check", "--disable-getting-started-override");
  if (!options.workspaceTrust) args.push("--disable-workspace-trust");
  const server = spawn(NODE, args, { env: fullEnv, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  const killGroup = () => server.pid && server.exitCode === null && process.kill(-server.pid, "SIGKILL");
  process.once("exit", killGroup);
  const url = await new Promise<string>((found, failed) => {
    let output = "";
    const read = (text: Buffer) => {
      output += text;
      const address = /listening on (http:\S+)/.exec(output)?.[1];
      if (address) found(address);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    exited.then(() => failed(new Error(`code-server did not start:\n${output}`)));
  });
  return {
    url,
    pid: server.pid ?? 0,
    async stop() {
      process.off("exit", killGroup);
      killGroup();
      await exited;
    },
  };
}

export function newestVsix(): { path: string; madeAt: number } | undefined {
  return readdirSync(CHECKOUT)
    .filter((name) => name.endsWith(".vsix"))
    .map((name) => ({ path: join(CHECKOUT, name), madeAt: statSync(join(CHECKOUT, name)).mtimeMs }))
    .sort((a, b) => b.madeAt - a.madeAt)[0];
}

function installCodeServer(): void {
  if (existsSync(ENTRY)) return;
  const args = ["create", "--yes", "--quiet", "--prefix", PREFIX, "--channel", "conda-forge", `code-server=${VERSION}`];
  execFileSync("micromamba", args, { stdio: "inherit" });
}

/** Unpacking the models takes a while, so one installation serves until the VSIX changes. */
async function installVsix(args: string[], env: NodeJS.ProcessEnv): Promise<void> {
  const vsix = newestVsix();
  if (!vsix) throw new Error("There is no VSIX to test. Run `npm run package` first.");
  const record = join(EXTENSIONS, "installed.json");
  if (existsSync(record) && readFileSync(record, "utf8") === JSON.stringify(vsix)) return;
  rmSync(EXTENSIONS, { recursive: true, force: true });
  mkdirSync(EXTENSIONS, { recursive: true });
  const probe = join(EXTENSIONS, "..", "probe.vsix");
  const leniency = { skipLicense: true, allowMissingRepository: true, dependencies: false };
  await createVSIX({ cwd: join(import.meta.dirname, "../probe"), packagePath: probe, ...leniency });
  execFileSync(NODE, [...args, "--install-extension", vsix.path, "--install-extension", probe], { env });
  writeFileSync(record, JSON.stringify(vsix));
}
