import { writeFileSync } from "node:fs";
import { bundle } from "./bundle";
import { stageModels } from "./models/stage";
import { thirdPartyNotices } from "./notices";
import { stageRuntime } from "./runtime";

/** Fills dist/ with all that the program needs, so that it runs from any copy of that folder. */
export async function stageAll({ targets, release }: { targets: string[]; release: boolean }): Promise<void> {
  bundle("dist");
  stageRuntime("dist", targets);
  await stageModels("dist", { release });
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", thirdPartyNotices());
  // Without this, a package.json above a copy of the folder could have Node take our files for ES modules.
  writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
}
