// The start of each built program: runs its chunks out of one file, each when it is first required.

declare const PROGRAM: { file: string; entry: string; places: Record<string, [start: number, length: number]> };

const { openSync, readSync } = require("node:fs") as typeof import("node:fs");
const { compileFunction } = require("node:vm") as typeof import("node:vm");

const descriptor = openSync(`${__dirname}/${PROGRAM.file}`, "r");
const loaded = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  const place = PROGRAM.places[name];
  if (!place) return require(name);
  let chunk = loaded.get(name);
  if (!chunk) {
    chunk = { exports: {} };
    loaded.set(name, chunk);
    const [start, length] = place;
    const code = Buffer.allocUnsafe(length);
    readSync(descriptor, code, 0, length, start);
    const parameters = ["module", "require", "__dirname", "__filename"];
    compileFunction(`"use strict";${code}`, parameters, { filename: name })(chunk, load, __dirname, __filename);
  }
  return chunk.exports;
}

module.exports = load(PROGRAM.entry);
