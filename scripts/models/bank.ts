import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Host } from "../../src/base/host";
import { Pack } from "../../src/cache/pack";
import { localModel } from "../../src/embedding/local";
import { BUNDLED_FILES, modelFolder } from "../../src/embedding/local/layout";
import { bankSections } from "../../src/search/prompt-bank";
import { cachedFolder, sha256 } from "../cache";
import { syncFile } from "../files";

const ORDINARY = "scripts/models/prompts/ordinary.txt";
const TASKS = "scripts/models/prompts/task.txt";
/** An edit to any of these makes the banks again. */
const RECIPE = [
  ORDINARY,
  TASKS,
  "src/embedding/vectors.ts",
  "src/cache/pack-file.ts",
  ...["prompt-bank", "byte-vector"].map((name) => `src/search/${name}.ts`),
];

/** Embeds the bank of prompts with each staged model. */
export async function stageBanks(installDir: string): Promise<void> {
  const host = { installDir: resolve(installDir), platform: process.platform } as Host;
  for (const name of readdirSync(modelFolder(installDir, ""))) {
    const model = localModel(host, name);
    if (!model) continue;
    const recipe = sha256(model.key, ...RECIPE.map((file) => readFileSync(file))).slice(0, 16);
    const built = await cachedFolder(`bank-${recipe}`, async () => {
      const { embedSkills } = await model.load();
      const embed = (file: string) => embedSkills(readFileSync(file, "utf8").trim().split(/\r?\n/));
      return { [BUNDLED_FILES.bank]: Pack.encode(bankSections(await embed(ORDINARY), await embed(TASKS))).file };
    });
    syncFile(join(built, BUNDLED_FILES.bank), join(modelFolder(installDir, name), BUNDLED_FILES.bank));
  }
}
