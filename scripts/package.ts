import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX, listFiles, PackageManager } from "@vscode/vsce";
import { servesTarget } from "../src/embedding/local/layout";
import { standalonePage, withoutRelativeLinks } from "./extension-page";
import { syncFile } from "./files";
import { runScript } from "./run-script";
import { NATIVE_TARGETS, THIS_TARGET } from "./runtime";
import { stageAll } from "./stage";

/** The package without a target. Stores give it to every platform that has none of its own. */
const UNIVERSAL = "universal";
const TARGETS = [...NATIVE_TARGETS, UNIVERSAL];
const MAX_BYTES = 120_000_000;

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

runScript(async () => {
  const { values } = parseArgs({
    options: {
      target: { type: "string", multiple: true },
      all: { type: "boolean" },
      out: { type: "string" },
      release: { type: "boolean", default: false },
    },
  });
  const targets = values.all ? TARGETS : (values.target ?? [TARGETS.includes(THIS_TARGET) ? THIS_TARGET : UNIVERSAL]);
  const unknown = targets.find((target) => !TARGETS.includes(target));
  if (unknown) throw new Error(`There is no target ${unknown}. Choose from ${TARGETS.join(", ")}.`);
  if (values.out && targets.length > 1) throw new Error("--out names one file, so it takes one target.");

  await stageAll({ targets: [THIS_TARGET, ...targets], release: values.release });
  for (const target of targets) {
    await writeVsix(target, resolve(values.out ?? `${manifest.name}-${target}-${manifest.version}.vsix`));
  }
});

/** vsce only labels a package with its target, so each is made from a folder that holds its own files alone. */
async function writeVsix(target: string, packagePath: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "skrt-vsix-"));
  try {
    const files = await listFiles({ packageManager: PackageManager.None });
    for (const file of [...files, ".vscodeignore"]) {
      if (servesTarget(relative("dist", file), target)) syncFile(file, join(folder, file));
    }
    if (!manifest.repository) writeStandalonePages(folder);
    await createVSIX({
      cwd: folder,
      packagePath,
      target: target === UNIVERSAL ? undefined : target,
      dependencies: false,
      allowMissingRepository: true,
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  if (statSync(packagePath).size > MAX_BYTES) throw new Error(`${packagePath} is over ${MAX_BYTES / 1e6} MB.`);
}

function writeStandalonePages(folder: string): void {
  writeFileSync(join(folder, "README.md"), standalonePage(manifest, readFileSync("docs/editor.md", "utf8")));
  if (existsSync("CHANGELOG.md"))
    writeFileSync(join(folder, "CHANGELOG.md"), withoutRelativeLinks(readFileSync("CHANGELOG.md", "utf8")));
}
