import { runScript } from "./run-script";
import { NATIVE_TARGETS, THIS_TARGET } from "./runtime";
import { stageAll } from "./stage";

// npm runs this as `prepare`. A tarball may be installed anywhere, so it takes the runtime of every platform.
const command = process.env.npm_command;
const targets = command === "pack" || command === "publish" ? NATIVE_TARGETS : [THIS_TARGET];

runScript(() => stageAll({ targets, release: command === "publish" || process.argv.includes("--release") }));
