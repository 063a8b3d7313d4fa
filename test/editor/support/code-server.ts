import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { installCodeServer, RELEASE } from "./install-code-server";

const CHECKOUT = resolve(import.meta.dirname, "../../..");
const PROBE = resolve(import.meta.dirname, "../probe");
/** Packaging takes longer than most test files, so while editing one can run the checkout's own build. */
const UNPACKED = process.env.EDITOR_UNPACKED === "1";
export const EXTENSIONS = join(CHECKOUT, "test-results", `extensions-${UNPACKED ? "unpacked" : RELEASE.version}`);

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
  const { node, entry } = installCodeServer();
  const args = [entry, "--user-data-dir", folder, "--extensions-dir", EXTENSIONS, "--config", join(folder, "config")];
  // An empty gallery keeps it from contacting Open VSX.
  const fullEnv = { ...env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: join(folder, "data"), SHELL: "/bin/bash" };
  mkdirSync(join(folder, "User"), { recursive: true });
  writeFileSync(join(folder, "User", "settings.json"), JSON.stringify(options.settings));
  writeFileSync(join(folder, "config"), "auth: none\nbind-addr: 127.0.0.1:0\n");
  if (UNPACKED) linkCheckout();
  else await installVsix(node, args, fullEnv);

  args.push("--disable-telemetry", "--disable-update-check", "--disable-getting-started-override");
  if (!options.workspaceTrust) args.push("--disable-workspace-trust");
  const server = spawn(node, args, { env: fullEnv, detached: true, stdio: ["ignore", "pipe", "pipe"] });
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

function linkCheckout(): void {
  rmSync(EXTENSIONS, { recursive: true, force: true });
  mkdirSync(EXTENSIONS, { recursive: true });
  symlinkSync(CHECKOUT, join(EXTENSIONS, "skill-router"));
  symlinkSync(PROBE, join(EXTENSIONS, "probe"));
}

/** Unpacking the models takes a while, so one installation serves until the VSIX changes. */
async function installVsix(node: string, args: string[], env: NodeJS.ProcessEnv): Promise<void> {
  const vsix = newestVsix();
  if (!vsix) throw new Error("There is no VSIX to test. Run `npm run package` first.");
  const record = join(EXTENSIONS, "installed.json");
  if (existsSync(record) && readFileSync(record, "utf8") === JSON.stringify(vsix)) return;
  rmSync(EXTENSIONS, { recursive: true, force: true });
  mkdirSync(EXTENSIONS, { recursive: true });
  const probe = join(EXTENSIONS, "..", "probe.vsix");
  const leniency = { skipLicense: true, allowMissingRepository: true, dependencies: false };
  await createVSIX({ cwd: PROBE, packagePath: probe, ...leniency });
  execFileSync(node, [...args, "--install-extension", vsix.path, "--install-extension", probe], { env, stdio: "pipe" });
  writeFileSync(record, JSON.stringify(vsix));
}
