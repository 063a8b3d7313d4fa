// npm's `prepare`: the build, after mending two faults of `npm install -g <git URL>`. It is plain JavaScript because
// it may have to run before any dependency is there.
//
// npm prepares its temporary clone with a nested install, which inherits `--global`. That one installs no dependencies,
// and links the clone into the global folder, where the real install is lost when the clone is deleted.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

if (process.env.npm_config_global === "true") {
  if (!existsSync("node_modules/tsx")) npm("ci", "--global=false", "--prefix=.", "--include=dev", "--ignore-scripts");
  const clone = realpathSync(".");
  const installed = join(npm("root", "--global"), process.env.npm_package_name);
  if (basename(clone).startsWith("git-clone") && existsSync(installed) && realpathSync(installed) === clone) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}

execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], { stdio: "inherit" });

function npm(...args) {
  return execFileSync(process.execPath, [process.env.npm_execpath, ...args], { encoding: "utf8" }).trim();
}
