// Runs tests on the win32-x64 package, in Node for Windows, under Wine. Test files given as arguments replace the list.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runScript } from "../../scripts/run-script";
import { startWine, windowsPath } from "./wine";

/**
 * The core tests that depend most on files, paths and processes. The whole suite would take Wine a quarter of an hour,
 * and some of it needs git or the network, which Node lacks there.
 */
const FILES = [
  "test/agents/claude-listing.test.ts",
  "test/agents/other-listings.test.ts",
  "test/cache/damage.test.ts",
  "test/cache/pack.test.ts",
  "test/catalog/cache.test.ts",
  "test/catalog/discovery.test.ts",
  "test/catalog/folders.test.ts",
  "test/check/command.test.ts",
  "test/cli/list.test.ts",
  "test/edits/edits.test.ts",
  "test/edits/in-use.test.ts",
  "test/extension/library-client.test.ts",
  "test/parking/hook-command.test.ts",
  "test/skills/document.test.ts",
  "test/skills/walk.test.ts",
  "test/store/config.test.ts",
  "test/usage/claude.test.ts",
  "test/usage/keeping.test.ts",
  "test/usage/other-agents.test.ts",
  "test/windows/package.test.ts",
];

runScript(async () => {
  const folder = mkdtempSync(join(tmpdir(), "skrt-windows-"));
  let wine: ReturnType<typeof startWine> | undefined;
  try {
    wine = startWine(folder);
    const vsix = join(folder, "package.vsix");
    execFileSync(process.execPath, ["--import", "tsx", "scripts/package.ts", "--target", "win32-x64", "--out", vsix]);
    execFileSync("unzip", ["-q", vsix, "-d", folder]);
    const files = process.argv.length > 2 ? process.argv.slice(2) : FILES;
    for (const file of FILES) if (!existsSync(file)) console.warn(`${file} is listed for Windows, but is gone.`);
    // Each process that a test starts takes Wine several times as long.
    const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", "core", "--testTimeout", "300000"];
    process.exitCode = await wine.runNode([...vitest, ...files], {
      SKRT_TEST_DIST: windowsPath(join(folder, "extension", "dist")),
    });
  } finally {
    wine?.stop();
    rmSync(folder, { recursive: true, force: true });
  }
});
