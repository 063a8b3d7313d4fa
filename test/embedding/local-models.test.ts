import { readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { download } from "../../scripts/models/download";
import { MINILM, MULTILINGUAL } from "../../scripts/models/sources";
import { UserError } from "../../src/base/errors";
import { localModel, modelStatus } from "../../src/embedding/local";
import { MAX_TOKENS } from "../../src/embedding/local/layout";
import { findModel } from "../../src/embedding/local/model";
import { openTokenizer } from "../../src/embedding/local/tokenizer";
import { DIST, scratch } from "../support/scratch";
import { cosine, installCopy, load, MINILM_REFERENCE, REFERENCES } from "./local-support";

describe("the multilingual model", () => {
  it("gives the token ids and vectors of the tuned float32 model", async () => {
    const { host } = scratch();
    const tokenize = openTokenizer(findModel(host, "multilingual"));
    const embedder = await load(host, "multilingual");
    for (const { text, ids, vector } of REFERENCES) {
      expect(tokenize(text)).toEqual(ids);
      expect(cosine(await embedder.embedRequest(text), vector)).toBeGreaterThan(0.99);
    }
  });

  it("has the tuned model's head for no skill, which MiniLM lacks", async () => {
    const { host } = scratch();
    const { embedRequest, noSkill } = await load(host, "multilingual");
    for (const reference of REFERENCES) {
      const built = cosine(await embedRequest(reference.text), noSkill?.vector ?? []) + (noSkill?.bias ?? 0);
      expect(Math.abs(built - reference.noSkill)).toBeLessThan(0.01);
    }
    expect((await load(host, "minilm")).noSkill).toBeUndefined();
  });

  it.each([
    ["the save button just spins forever", "Find the root cause of a bug before changing code."],
    ["把这两个PDF合成一个", "Merge, split and fill in PDF files."],
  ])("puts the skill for %s above no skill, and below it for a remark", async (request, description) => {
    const { embedRequest, embedSkills, noSkill } = await load(scratch().host, "multilingual");
    const [skill = []] = await embedSkills([description]);
    const margin = (vector: Float32Array) =>
      cosine(vector, skill) - cosine(vector, noSkill?.vector ?? []) - (noSkill?.bias ?? 0);
    expect(margin(await embedRequest(request))).toBeGreaterThan(0);
    expect(margin(await embedRequest("thanks, the PDF bug is gone now"))).toBeLessThan(0);
  });

  it("gives way to MiniLM, under MiniLM's key and with a notice, in a build that lacks it", () => {
    const host = installCopy(scratch(), /multilingual|^runtime/);
    const standIn = localModel(host, "multilingual");
    expect(standIn).toMatchObject({ family: "minilm", key: localModel(host, "minilm")?.key });
    expect(findModel(host, "multilingual").notice).toMatch(/MiniLM stands in/);
  });
});

it("gives the vector that Transformers.js gives with MiniLM", async () => {
  const embedder = await load(scratch().host, "minilm");
  expect(cosine(await embedder.embedRequest(MINILM_REFERENCE.text), MINILM_REFERENCE.vector)).toBeGreaterThan(0.995);
});

describe.each([MULTILINGUAL, MINILM])("$name", (source) => {
  it("tokenises any text as the publisher's whole tokenizer does", async () => {
    const whole = new Tokenizer(JSON.parse(String(await download(source, "tokenizer.json"))), {});
    const tokenize = openTokenizer(findModel(scratch().host, source.name));
    const prose = readFileSync("LICENSE", "utf8").split(/(?=\s)/);
    const piece = fc.oneof(
      fc.constantFrom(...prose, "__proto__", "constructor", "合并文件", "Größe", "\r\n", "    "),
      fc.string({ unit: "grapheme", maxLength: 3 }),
      fc.string({ maxLength: 8 }),
    );
    const mixed = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));
    // Text that is all ASCII is split by a narrower pattern.
    const text = fc.oneof(mixed, fc.string({ unit: "binary-ascii", maxLength: 40, size: "max" }));
    fc.assert(
      fc.property(text, (sample) => void expect(tokenize(sample)).toEqual(whole.encode(sample).ids)),
      { seed: 1, numRuns: 500 },
    );
  });

  it("cuts a long text, and keeps its closing mark", () => {
    const tokenize = openTokenizer(findModel(scratch().host, source.name));
    const ids = tokenize("merge the files ".repeat(100_000));
    expect(ids).toHaveLength(MAX_TOKENS);
    expect(ids.at(-1)).toBe(tokenize("merge").at(-1));
  });

  it("gives a text the same unit vector whatever comes with it, however it was loaded", async () => {
    const { host } = scratch();
    const texts = ["", "Fill in PDF forms", "Build decks. ".repeat(200), "\ud83e"];
    const together = await (await load(host, source.name, "many")).embedSkills(texts);
    const embedder = await load(host, source.name);
    for (const [at, vector] of together.entries()) {
      const [alone] = await embedder.embedSkills(texts.slice(at, at + 1));
      expect(cosine(alone, vector)).toBeCloseTo(1, 5);
      expect(cosine(vector, vector)).toBeCloseTo(1, 4);
    }
  });
});

it("reads only the start of a skill with the tuned model, and more of a request", async () => {
  const embedder = await load(scratch().host, "multilingual");
  const texts = ["PDF forms", "slide decks"].map((ending) => `${"Work with office files. ".repeat(25)}${ending}`);
  const [first, second] = await embedder.embedSkills(texts);
  expect(first).toEqual(second);
  expect(await embedder.embedRequest(texts[0])).not.toEqual(await embedder.embedRequest(texts[1]));
});

it("keys each model apart, and has none when it is off", async () => {
  const { host } = scratch();
  expect(localModel(host, "multilingual")?.key).not.toBe(localModel(host, "minilm")?.key);
  expect(localModel(host, "off")).toBeUndefined();
  expect(await modelStatus(host, "off")).toEqual({ model: "off" });
});

it.each(["model.json", "model.onnx", "model.onnx_data", "tokenizer.json", "vocabulary.bin"])(
  "says which model failed when its %s is cut short",
  async (file) => {
    const host = installCopy(scratch(), /multilingual|^runtime/);
    symlinkSync(join(DIST, "runtime"), join(host.installDir, "runtime"), "junction");
    truncateSync(join(host.installDir, "models/minilm", file), 20);
    await expect(load(host, "minilm")).rejects.toThrow(UserError);
    expect(await modelStatus(host, "minilm")).toEqual({
      model: "minilm",
      notice: expect.stringContaining("Cannot load the model minilm: "),
    });
  },
);
