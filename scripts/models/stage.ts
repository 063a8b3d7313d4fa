import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { modelFolder } from "../../src/embedding/local/layout";
import { cachedFolder, sha256 } from "../cache";
import { syncFile } from "../files";
import { HubError } from "./download";
import { MINILM, type ModelSource, MULTILINGUAL } from "./sources";

/** The code that decides a built model's bytes. An edit to any of it makes the models again. */
const RECIPE = [
  ...["sources", "make", "modernbert", "glossary", "graph", "products", "matrix", "quantize", "safetensors"].map(
    (name) => `scripts/models/${name}.ts`,
  ),
  ...["layout", "vocabulary"].map((name) => `src/embedding/local/${name}.ts`),
  "src/embedding/vectors.ts",
];

export async function stageModels(installDir: string, { release }: { release: boolean }): Promise<void> {
  await stageModel(installDir, MINILM);
  try {
    await stageModel(installDir, MULTILINGUAL);
  } catch (error) {
    if (release || !(error instanceof HubError)) throw error;
    rmSync(modelFolder(installDir, MULTILINGUAL.name), { recursive: true, force: true });
    const warning = "WARNING: THIS BUILD HAS NO MULTILINGUAL MODEL. MiniLM stands in, for English only.";
    const rule = "!".repeat(warning.length);
    console.error(["", rule, warning, error.message, rule, ""].join("\n"));
  }
}

/** The model's folder in the build's cache. */
export function builtModel(source: ModelSource): Promise<string> {
  const recipe = sha256(...RECIPE.map((file) => readFileSync(file))).slice(0, 16);
  return cachedFolder(`${source.name}-${recipe}`, async () => (await import("./make")).makeModel(source));
}

async function stageModel(installDir: string, source: ModelSource): Promise<void> {
  const built = await builtModel(source);
  for (const file of readdirSync(built)) syncFile(join(built, file), join(modelFolder(installDir, source.name), file));
}
