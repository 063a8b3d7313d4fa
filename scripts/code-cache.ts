// Part of the command's loader: it keeps the bytecode of the chunks between runs.

import { accessSync, constants } from "node:fs";
import { dirname, join } from "node:path";
import type { Script } from "node:vm";
import { cacheName } from "../src/base/fingerprint";
import { cachePath, processHost } from "../src/base/host";
import { pruneCaches } from "../src/cache/files";
import { Pack } from "../src/cache/pack";

/** One for each build of ours, and each Node or editor that runs it, in recent use. */
const FILES_KEPT = 4;

/**
 * V8 hardly checks the bytecode that it is given, so the file is named after all that the bytecode depends on, and is a
 * pack, with checksums. Whatever goes wrong, a chunk is compiled from its source.
 */
export function openCodeCache(program: string, chunks: number) {
  const { execPath, execArgv, arch, version, versions, env } = process;
  const folder = codeFolder();
  if (!folder) return undefined;
  const name = cacheName([program, execPath, arch, version, versions.v8, ...execArgv, env.NODE_OPTIONS ?? ""]);
  const path = join(folder, name);
  let pack = Pack.openForLife(path);
  let ends: Uint32Array | undefined;

  function get(chunk: number): Uint8Array | undefined {
    try {
      ends ??= pack?.numbers("code.ends", Uint32Array);
      const [start = 0, end = 0] = ends?.subarray(chunk, chunk + 2) ?? [];
      return end > start ? pack?.numbers("code", Uint8Array, start, end - start) : undefined;
    } catch {
      pack = undefined;
      return undefined;
    }
  }

  /** After a run, a script's bytecode includes the functions that were called. */
  const save = (scripts: ReadonlyMap<number, Script>) => {
    try {
      // A command that needs no cache, such as `help`, does not start one.
      accessSync(dirname(folder), constants.W_OK);
    } catch {
      return;
    }
    const code = Array.from(
      { length: chunks },
      (_, chunk) => scripts.get(chunk)?.createCachedData() ?? get(chunk) ?? "",
    );
    Pack.write(path, { code });
    pruneCaches(folder, FILES_KEPT);
  };

  return { get, save };
}

function codeFolder(): string | undefined {
  try {
    return cachePath(processHost("", ""), "code");
  } catch {
    // The user has no home folder, which the command itself reports.
    return undefined;
  }
}
