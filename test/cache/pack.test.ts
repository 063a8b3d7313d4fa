import { mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Pack, withLazyReads } from "../../src/cache/pack";
import { scratch } from "../support/scratch";

const ROWS = Array.from({ length: 300 }, (_, at) => `row ${at} ${"é".repeat(at % 40)}`);
const SECTIONS = { numbers: Float64Array.of(1.5, 2.5), rows: ROWS, empty: "" };

function storedPack() {
  const path = scratch("Zoë Lee").path("cache", "pack");
  Pack.write(path, SECTIONS);
  return path;
}

const openOrRebuild = (path: string) => Pack.openLarge(path) ?? Pack.write(path, SECTIONS);
const contentOf = (pack: Pack) => ({
  numbers: pack.numbers("numbers", Float64Array),
  rows: ROWS.map((_, at) => pack.row("rows", at)),
  empty: pack.text("empty"),
});

it("notices any changed byte, whether it is read whole or in parts", async () => {
  const path = storedPack();
  const sound = readFileSync(path);
  const changes = fc.asyncProperty(fc.nat(sound.length - 1), fc.integer({ min: 1, max: 255 }), async (at, bits) => {
    writeFileSync(path, sound.with(at, sound[at] ^ bits));
    const opened = Pack.open(path);
    expect(opened).toBeUndefined();
    expect(await withLazyReads(async () => contentOf(openOrRebuild(path)))).toEqual(SECTIONS);
    expect(readFileSync(path).equals(sound)).toBe(true);
  });
  await fc.assert(changes, { seed: 19, numRuns: 100 });
});

it("repeats work under which the file is cut short, even if the work catches the error", async () => {
  const path = storedPack();
  let runs = 0;
  const row = await withLazyReads(async () => {
    const pack = openOrRebuild(path);
    if (++runs === 1) truncateSync(path, 3000);
    try {
      return pack.row("rows", 299);
    } catch {
      return "a poorer answer";
    }
  });
  expect([row, runs]).toEqual([ROWS[299], 2]);
});

it("does not repeat work that fails for another reason", async () => {
  let runs = 0;
  await expect(withLazyReads(() => Promise.reject(new Error(`run ${++runs}`)))).rejects.toThrow("run 1");
});

it("is replaced while a reader has it open, and that reader keeps the earlier content", async () => {
  const path = storedPack();
  await withLazyReads(async () => {
    const earlier = openOrRebuild(path);
    for (const text of ["second", "third"]) {
      expect(Pack.write(path, { text }).stored).toBe(true);
      expect(Pack.open(path)?.text("text")).toBe(text);
    }
    expect(contentOf(earlier)).toEqual(SECTIONS);
  });
  expect(readdirSync(dirname(path))).toEqual(["pack"]);
});

it("takes the place of a folder", () => {
  const path = scratch().path("cache", "pack");
  mkdirSync(`${path}/inner`, { recursive: true });
  expect([Pack.open(path), Pack.write(path, SECTIONS).stored]).toEqual([undefined, true]);
});

it("gives back rows of any size, made one at a time, both from memory and from its file", () => {
  const path = scratch().path("cache", "pack");
  const row = fc.tuple(fc.constantFrom("a", "é", "表", "😀"), fc.oneof(fc.nat(50), fc.nat(200_000)));
  const roundTrip = fc.property(fc.array(row, { maxLength: 8 }), (sizes) => {
    const rows = sizes.map(([letter, count]) => letter.repeat(count));
    const numbers = Float64Array.from({ length: 40_000 }, (_, at) => at);
    for (const pack of [Pack.write(path, { rows: rows.values(), numbers }), Pack.open(path)]) {
      expect(rows.every((text, at) => pack.row("rows", at) === text)).toBe(true);
      expect(pack.numbers("numbers", Float64Array).every((value, at) => value === at)).toBe(true);
      expect(pack.numbers("numbers", Float64Array, 39_999, 1)[0]).toBe(39_999);
    }
  });
  fc.assert(roundTrip, { seed: 19, numRuns: 30 });
});
