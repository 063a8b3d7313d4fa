// Runs tests on the win32-x64 package, in Node for Windows, under Wine. Test files given as arguments replace the list.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runScript } from "../../scripts/run-script";
import { startWine, windowsPath } from "./wine";

/** The core tests that touch files, paths or processes, and that Wine runs in a few minutes. */
const FILES = ["test/windows/"];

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
    process.exitCode = await wine.runNode(["node_modules/vitest/vitest.mjs", "run", "--project", "core", ...files], {
      SKRT_TEST_DIST: windowsPath(join(folder, "extension", "dist")),
    });
  } finally {
    wine?.stop();
    rmSync(folder, { recursive: true, force: true });
  }
});
