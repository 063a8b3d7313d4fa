import { execSync } from "node:child_process";
import { cpSync, existsSync, lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, it } from "vitest";
import { NATIVE_TARGETS } from "../../scripts/runtime";
import { type Scratch, scratch, UNHURRIED } from "../support/scratch";

const { name, version } = JSON.parse(readFileSync("package.json", "utf8"));
const clone = mkdtempSync(join(tmpdir(), "skrt-clone-"));

/** As from a new terminal: npm hands its own settings down to the tests, and those could hide a fault. */
const terminal = Object.fromEntries(
  Object.entries(process.env).filter(
    ([key]) => !/^(npm_(?!config_(registry|cache)$)|onnxruntime_|node_env$)/i.test(key),
  ),
);

beforeAll(() => {
  const files = run("git ls-files --cached --others --exclude-standard", ".").trim().split("\n");
  for (const file of files.filter(existsSync)) cpSync(file, join(clone, file));
  run("git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test", clone);
  run("npm ci", clone);
});

afterAll(() => rmSync(clone, { recursive: true, force: true }));

it("installs from the tarball, offline and with every platform's runtime, in under 320 MB", () => {
  const home = scratch();
  run(`npm pack --pack-destination "${home.root}"`, clone);
  const prefix = installGlobally(home, `--offline "${join(home.root, `${name}-${version}.tgz`)}"`);
  const files = readdirSync(prefix, { recursive: true, encoding: "utf8" });
  expect(files.reduce((bytes, file) => bytes + lstatSync(join(prefix, file)).size, 0)).toBeLessThan(320e6);
  expect(files.filter((file) => file.endsWith("onnxruntime_binding.node"))).toHaveLength(NATIVE_TARGETS.length);
  expectRouting(home, globalCommand(prefix));
});

it("installs from a git URL, globally", () => {
  const home = scratch();
  expectRouting(home, globalCommand(installGlobally(home, `"git+${pathToFileURL(clone)}"`)));
});

it("installs from a git URL, into a project of ES modules", () => {
  const home = scratch();
  home.write("project/package.json", { type: "module" });
  run(`npm install "git+${pathToFileURL(clone)}"`, home.cwd);
  expectRouting(home, join(home.cwd, "node_modules/.bin/skrt"));
});

it("packs each VSIX with its own native runtime alone, and the universal one with none", () => {
  run("npm run package -- --target win32-arm64 --target universal", clone);
  const packed = (target: string) => {
    const zip = readFileSync(join(clone, `${name}-${target}-${version}.vsix`), "latin1");
    return [...new Set(zip.match(/(?<=extension\/dist\/)(runtime|models)\/[\w-]+(?=\/)/g))].sort();
  };
  const everywhere = ["models/minilm", "models/multilingual", "runtime/wasm"];
  expect(packed("universal")).toEqual(everywhere);
  expect(packed("win32-arm64")).toEqual([...everywhere, "runtime/win32-arm64"]);
});

function run(command: string, cwd: string, env = terminal): string {
  return execSync(command, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

function installGlobally(home: Scratch, what: string): string {
  const prefix = join(home.root, "global");
  run(`npm install --global --prefix "${prefix}" ${what}`, home.cwd);
  return prefix;
}

function globalCommand(prefix: string): string {
  return join(prefix, process.platform === "win32" ? "skrt" : "bin/skrt");
}

function expectRouting(home: Scratch, command: string): void {
  home.skill("audio-cleanup", "Remove background noise from audio recordings.");
  home.skill("spreadsheets", "Create and edit Excel spreadsheets with formulas.");
  const env = { ...home.env, ...UNHURRIED, PATH: process.env.PATH, PATHEXT: process.env.PATHEXT };
  const answer = JSON.parse(run(`"${command}" query "remove the noise from my recording"`, home.cwd, env));
  expect(answer.semantic).toBe(true);
  expect(answer.results[0].name).toBe("audio-cleanup");
  const chinese = JSON.parse(run(`"${command}" query "去除录音中的背景噪音"`, home.cwd, env));
  expect(chinese.results[0].name).toBe("audio-cleanup");
  expect(run(`"${command}" status`, home.cwd, env)).toMatch(/multilingual.*native/);
}
