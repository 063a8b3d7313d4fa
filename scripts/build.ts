import { parseArgs } from "node:util";
import { bundle } from "./bundle";
import { stageModels } from "./models/stage";
import { NATIVE_TARGETS, stageRuntime, THIS_TARGET } from "./runtime";

const { values } = parseArgs({ options: { release: { type: "boolean" }, "all-platforms": { type: "boolean" } } });

async function build() {
  bundle("dist");
  stageRuntime("dist", values["all-platforms"] ? NATIVE_TARGETS : [THIS_TARGET]);
  await stageModels("dist", { release: values.release ?? false });
}

build().catch((error) => {
  console.error(`The build failed: ${error.message}`);
  process.exitCode = 1;
});
