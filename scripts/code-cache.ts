// Part of the command's loader: it keeps the bytecode of the chunks between runs.

import { accessSync, constants, fstatSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Script } from "node:vm";
import { cacheName } from "../src/base/fingerprint";
import { cachePath, processHost } from "../src/base/host";
import { openWithoutWaiting } from "../src/base/read-file";
import { pruneCaches, writeCache } from "../src/cache/files";

/** One for each build of ours, and each Node or editor that runs it, in recent use. */
const FILES_KEPT = 4;
const NO_CODE = Buffer.alloc(0);

/**
 * V8 hardly checks the bytecode that it is given, so the file is named after all that the bytecode depends on. After a
 * table of offsets, it holds each chunk's bytecode twice: comparing the copies finds damage as a checksum would, and
 * needs no loop in JavaScript, which is slow this early. Whatever goes wrong, a chunk is compiled from its source.
 */
export function openCodeCache(program: string, chunks: number) {
  const { execPath, execArgv, arch, version, versions, env } = process;
  const folder = codeFolder();
  if (!folder) return undefined;
  const name = cacheName([program, execPath, arch, version, versions.v8, ...execArgv, env.NODE_OPTIONS ?? ""]);
  const path = join(folder, name);
  const offsets = new Uint32Array(chunks + 1);
  const file = openAndFill(path, offsets);

  function get(chunk: number): Buffer | undefined {
    const [start = 0, end = 0] = offsets.subarray(chunk, chunk + 2);
    if (!file || end <= start || end > file.size) return undefined;
    const copies = Buffer.allocUnsafe(end - start);
    const code = copies.subarray(0, readSync(file.descriptor, copies, 0, copies.length, start) / 2);
    return code.equals(copies.subarray(code.length)) ? code : undefined;
  }

  /** After a run, a script's bytecode includes the functions that were called. */
  const save = (scripts: ReadonlyMap<number, Script>) => {
    try {
      // A command that needs no cache, such as `help`, does not start one.
      accessSync(dirname(folder), constants.W_OK);
    } catch {
      return;
    }
    const codes = Array.from({ length: chunks }, (_, at) => scripts.get(at)?.createCachedData() ?? get(at) ?? NO_CODE);
    let end = offsets.byteLength;
    const table = Uint32Array.from([NO_CODE, ...codes], ({ length }) => {
      end += 2 * length;
      return end;
    });
    writeCache(path, [Buffer.from(table.buffer), ...codes.flatMap((code) => [code, code])]);
    pruneCaches(folder, FILES_KEPT);
  };

  return { get, save };
}

/** The file stays open, so another process cannot replace it between two reads. */
function openAndFill(path: string, offsets: Uint32Array): { descriptor: number; size: number } | undefined {
  try {
    const descriptor = openWithoutWaiting(path);
    readSync(descriptor, offsets, 0, offsets.byteLength, 0);
    return { descriptor, size: fstatSync(descriptor).size };
  } catch {
    return undefined;
  }
}

function codeFolder(): string | undefined {
  try {
    return cachePath(processHost("", ""), "code");
  } catch {
    // The user has no home folder, which the command itself reports.
    return undefined;
  }
}
