import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { modelFolder } from "../../src/embedding/local/layout";
import { cachedFolder, sha256 } from "../cache";
import { syncFile } from "../files";
import { HubError } from "./download";
import { MINILM, type ModelSource, MULTILINGUAL } from "./sources";

/** The code that decides a built model's bytes. An edit to any of it makes the models again. */
const RECIPE = [
  ...["sources", "make", "modernbert", "tuning", "graph", "products", "matrix", "quantize", "safetensors"].map(
    (name) => `scripts/models/${name}.ts`,
  ),
  ...["layout", "vocabulary"].map((name) => `src/embedding/local/${name}.ts`),
  "src/base/fingerprint.ts",
];
const GLOSSARY_RECIPE = ["scripts/models/glossary.ts", "src/embedding/vectors.ts"];

export async function stageModels(installDir: string, { release }: { release: boolean }): Promise<void> {
  copyModelFiles(await builtModel(MINILM), installDir, MINILM);
  try {
    copyModelFiles(await builtModel(MULTILINGUAL), installDir, MULTILINGUAL);
    copyModelFiles(await builtGlossary(MULTILINGUAL), installDir, MULTILINGUAL);
  } catch (error) {
    if (release || !(error instanceof HubError)) throw error;
    rmSync(modelFolder(installDir, MULTILINGUAL.name), { recursive: true, force: true });
    const warning = "WARNING: THIS BUILD HAS NO MULTILINGUAL MODEL. MiniLM stands in, for English only.";
    const rule = "!".repeat(warning.length);
    console.error(["", rule, warning, error.message, rule, ""].join("\n"));
  }
}

/** Returns the model's folder in the build's cache. */
export function builtModel(source: ModelSource): Promise<string> {
  const name = `${source.name}-${hashOf(source.tuning ? [...RECIPE, source.tuning] : RECIPE)}`;
  return cachedFolder(name, async () => (await import("./make")).makeModel(source));
}

/** The glossary takes longest to make, and a new tuning does not change it, so it has a folder of its own. */
function builtGlossary(source: ModelSource): Promise<string> {
  const name = `glossary-${hashOf([...RECIPE, ...GLOSSARY_RECIPE])}`;
  return cachedFolder(name, async () => (await import("./make")).makeGlossaryFiles(source));
}

function hashOf(files: string[]): string {
  return sha256(...files.map((file) => readFileSync(file))).slice(0, 16);
}

function copyModelFiles(built: string, installDir: string, source: ModelSource): void {
  for (const file of readdirSync(built)) syncFile(join(built, file), join(modelFolder(installDir, source.name), file));
}
