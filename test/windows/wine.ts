import { execFileSync, type StdioOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { buildCache } from "../../scripts/cache";

const NODE = "nodejs=22";
/** Several times what the tests take on two busy cores. */
const LONGEST_RUN_MS = 20 * 60_000;
const DEBIAN_PACKAGES = "wine wine64 binutils-mingw-w64-x86-64 unzip";
/**
 * Arguments of `setarch` that start Wine with its heap in a fixed place, which its children inherit. Linux otherwise puts
 * the heap anywhere in a range that holds a page which Windows needs, and one process in a few thousand fails to start.
 */
const WINE = ["--addr-no-randomize", "wine"];

/** Sets up a fresh Windows 10 in `folder`, with Node, and with what Vitest needs there. */
export function startWine(folder: string) {
  for (const program of ["wine", "x86_64-w64-mingw32-ld", "unzip", "micromamba"]) {
    if (spawnSync(program, ["--version"]).error)
      throw new Error(`${program} is missing. These tests need micromamba, and Debian's ${DEBIAN_PACKAGES}.`);
  }
  const node = join(windowsNode(), "node.exe");
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    LC_ALL: "C.UTF-8",
    NO_COLOR: "1",
    NODE_PATH: windowsPath(windowsBundler()),
    WINEPREFIX: join(folder, "wine"),
    WINEDEBUG: "-all",
    // Wine would otherwise offer to download Mono and Gecko.
    WINEDLLOVERRIDES: "mscoree,mshtml=",
  };
  execFileSync("setarch", [...WINE, "winecfg", "-v", "win10"], { env, stdio: "ignore" });
  // ONNX Runtime looks for graphics cards, and complains on stderr if Direct3D cannot start without a display.
  const noGraphics = ["add", String.raw`HKCU\Software\Wine\Direct3D`, "/v", "renderer", "/d", "no3d", "/f"];
  execFileSync("setarch", [...WINE, "reg", ...noGraphics], { env, stdio: "ignore" });
  const system = join(env.WINEPREFIX, "drive_c/windows/system32");
  addRandomLibrary(system);
  // With Linux's own `ln`, a test can make what stands in for a junction.
  symlinkSync("/bin/ln", join(system, "ln.exe"));

  return {
    /** Runs Node to its end, prints its output, and gives its exit code. */
    async runNode(args: string[], variables: Record<string, string>): Promise<number> {
      // Node for Windows cannot write to a Linux pipe or terminal, but it can to a file.
      const log = join(folder, "output.txt");
      const output = openSync(log, "w");
      const stdio: StdioOptions = ["ignore", output, output];
      const options = { env: { ...env, ...variables }, stdio, timeout: LONGEST_RUN_MS };
      const child = spawn("setarch", [...WINE, node, ...args], options);
      const printer = spawn("tail", ["-n", "+1", "-f", `--pid=${child.pid}`, log], { stdio: "inherit" });
      const [[code]] = await Promise.all([once(child, "exit"), once(printer, "exit")]);
      closeSync(output);
      return code ?? 1;
    },
    /** Ends the processes of this Windows alone. */
    stop(): void {
      for (const flag of ["--kill", "--wait"]) spawnSync("wineserver", [flag], { env });
    },
  };
}

/** Wine shows the whole of Linux as drive Z. */
export function windowsPath(path: string): string {
  return `Z:${path.replaceAll("/", "\\")}`;
}

function windowsNode(): string {
  return installOnce(`windows-${NODE}`, (folder) =>
    execFileSync("micromamba", ["create", "-y", "-q", "-p", folder, "--platform", "win-64", "-c", "conda-forge", NODE]),
  );
}

/** Vitest compiles with Rolldown, of which npm has installed only the Linux build. */
function windowsBundler(): string {
  const { version } = createRequire(import.meta.url)("rolldown/package.json");
  const flags = ["--force", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  const installed = installOnce(`windows-rolldown-${version}`, (folder) =>
    execFileSync("npm", ["install", "--prefix", folder, ...flags, `@rolldown/binding-win32-x64-msvc@${version}`]),
  );
  return join(installed, "node_modules");
}

function installOnce(name: string, install: (folder: string) => unknown): string {
  const folder = join(buildCache(), name.replace("=", "-"));
  if (existsSync(folder)) return folder;
  const draft = `${folder}.draft`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(buildCache(), { recursive: true });
  install(draft);
  renameSync(draft, folder);
  return folder;
}

/** Rolldown takes its random numbers from a library that Wine 8 lacks. This one forwards the call to an older one. */
function addRandomLibrary(system: string): void {
  const library = join(system, "bcryptprimitives.dll");
  if (existsSync(library)) return;
  writeFileSync(`${library}.def`, "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n");
  execFileSync("x86_64-w64-mingw32-ld", ["--shared", "--entry=0", `${library}.def`, "-o", library]);
}
