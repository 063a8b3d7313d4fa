// The start of each built program: runs its chunks out of one file, each when it is first required.

import { openSync, readSync } from "node:fs";
import { Script } from "node:vm";
import { openCodeCache } from "./code-cache";

declare const PROGRAM: { file: string; entry: string; names: string[]; ends: number[] };
/** Only the command starts often enough to gain by a code cache. */
declare const CACHES_CODE: boolean;

const descriptor = openSync(`${__dirname}/${PROGRAM.file}`, "r");
const codeCache = CACHES_CODE ? openCodeCache(PROGRAM.file, PROGRAM.names.length) : undefined;
const loaded = new Map<string, unknown>();
const scripts = new Map<number, Script>();
let allWereCached = true;

function load(name: string): unknown {
  if (!loaded.has(name)) {
    const at = PROGRAM.names.indexOf(name);
    loaded.set(name, at < 0 ? require(name) : compile(name, at).runInThisContext()(load, __dirname, __filename));
  }
  return loaded.get(name);
}

function compile(filename: string, at: number): Script {
  const start = PROGRAM.ends[at - 1] ?? 0;
  const code = Buffer.allocUnsafe((PROGRAM.ends[at] ?? 0) - start);
  readSync(descriptor, code, 0, code.length, start);
  const script = new Script(code.toString(), { filename, cachedData: codeCache?.get(at) });
  allWereCached &&= script.cachedDataRejected === false;
  scripts.set(at, script);
  return script;
}

if (codeCache) process.on("exit", () => allWereCached || codeCache.save(scripts));
module.exports = load(PROGRAM.entry);
