import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Pack } from "../../src/cache/pack";
import { type Scratch, scratch } from "../support/scratch";

const REQUEST = "use pdf-forms to fill in and sign this PDF form";

async function indexedHome() {
  const box = scratch();
  box.write(".skrt/config.json", { embedder: "minilm" });
  box.skill("pdf-forms", "Fill in, flatten and sign PDF forms.");
  box.skill("sql-review", "Review SQL queries for missing indexes and slow joins.");
  box.skill("changelog", "Write a changelog from the commits since the last release.");
  expect((await box.skrt(["park", "pdf-forms", "--yes"])).code).toBe(0);
  return box;
}

function cacheFiles(box: Scratch): string[] {
  return readdirSync(box.path(".skrt/cache"), { recursive: true })
    .map((file) => box.path(".skrt/cache", file))
    .filter((path) => statSync(path).isFile() && statSync(path).size > 0)
    .sort();
}

/** Changes a byte in every 1,000 from `from` on, and keeps the file's size and modification time. */
function damage(path: string, from: number, seed: number): void {
  const { atime, mtime } = statSync(path);
  const bytes = readFileSync(path);
  const offsets = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: Math.ceil(bytes.length / 1000) });
  const places = offsets.map((offset, step) => Math.min(from + step * 1000 + offset, bytes.length - 1));
  for (const at of new Set(places)) bytes[at] ^= 0x21;
  writeFileSync(path, bytes);
  utimesSync(path, atime, mtime);
}

it("answers as before, whichever cache file is damaged", async () => {
  const box = await indexedHome();
  const answers = async () => {
    const query = await box.skrt(["query", REQUEST]);
    const hook = await box.skrt(["hook", "--agent", "claude"], { input: JSON.stringify({ prompt: REQUEST }) });
    const { semantic, results } = JSON.parse(query.stdout);
    return { semantic, results, code: query.code, stack: /\n\s+at /.test(query.stderr), hook };
  };
  const expected = await answers();
  expect(expected).toMatchObject({
    semantic: true,
    stack: false,
    hook: { stdout: expect.stringContaining("pdf-forms") },
  });
  const files = cacheFiles(box);
  expect(files.length).toBeGreaterThanOrEqual(4);
  for (const [seed, path] of files.entries()) {
    // The header stays sound, so that the damage shows only in the middle of the work.
    damage(path, 2200, seed);
    expect(await answers(), path).toEqual(expected);
  }
});

it.each([
  ["header", 0],
  ["body", 2200],
])("index heals every pack whose %s is damaged", async (_, from) => {
  const box = await indexedHome();
  rmSync(box.path(".skrt/cache"), { recursive: true });
  await box.skrt(["index"]);
  const packs = cacheFiles(box).filter((path) => Pack.open(path));
  expect(packs.length).toBeGreaterThanOrEqual(4);
  for (const [seed, path] of packs.entries()) damage(path, from, seed);
  expect(packs.filter((path) => Pack.open(path))).toEqual([]);
  expect(await box.skrt(["index"])).toMatchObject({ code: 0, stderr: "" });
  expect(packs.filter((path) => !Pack.open(path))).toEqual([]);
});

it.each(["catalogs", "keywords", "vectors"])("index fails, and says so, when %s cannot be stored", async (part) => {
  const box = scratch();
  box.write(".skrt/config.json", { embedder: "minilm" });
  box.skill("pdf-forms", "Fill in, flatten and sign PDF forms.");
  box.write(`.skrt/cache/${part}`, "a file, where the folder should be");
  expect(await box.skrt(["index"])).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("could not be stored"),
  });
});
