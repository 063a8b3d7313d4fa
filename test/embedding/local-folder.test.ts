import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { download } from "../../scripts/models/download";
import { MINILM } from "../../scripts/models/sources";
import { UserError } from "../../src/base/errors";
import { localModel } from "../../src/embedding/local";
import { scratch } from "../support/scratch";
import { cosine, load, MINILM_REFERENCE } from "./local-support";

const { text, vector } = MINILM_REFERENCE;

async function homeWithModel() {
  const home = scratch();
  for (const file of Object.keys(MINILM.files)) home.write(`model/${file}`, await download(MINILM, file));
  return home;
}

it("runs a Transformers.js folder, with the mean of its tokens", async () => {
  const embedder = await load((await homeWithModel()).host, "~/model");
  expect(embedder.family).toBe("other");
  expect(cosine(await embedder.embedRequest(text), vector)).toBeGreaterThan(0.999);
});

it("pools as the folder's config says, even saved with a BOM, and under a new key", async () => {
  const home = await homeWithModel();
  const before = localModel(home.host, "~/model")?.key;
  expect(localModel(home.host, home.path("model"))?.key).toBe(before);
  home.write("model/1_Pooling/config.json", '\ufeff{\r\n"pooling_mode_cls_token": true\r\n}');
  const embedder = await load(home.host, "~/model");
  expect(embedder.key).not.toBe(before);
  expect(cosine(await embedder.embedRequest(text), vector)).toBeLessThan(0.9);
});

it("puts the folder's prompts before requests and skills", async () => {
  const home = await homeWithModel();
  home.write("model/config_sentence_transformers.json", { prompts: { query: "Please ", document: "Please merge " } });
  const embedder = await load(home.host, "~/model");
  const request = await embedder.embedRequest("merge these two PDF files");
  expect(cosine(request, vector)).toBeGreaterThan(0.999);
  expect(await embedder.embedSkills(["these two PDF files"])).toEqual([request]);
});

it("says what is wrong with a folder", async () => {
  const home = await homeWithModel();
  const failure = (setting: string) => expect(load(home.host, setting)).rejects;
  await failure("multilingal").toThrow(/there is no folder .*multilingal\. Set "embedder" to multilingual/);
  await failure("~/project").toThrow(/holds none of onnx\/model_quantized\.onnx/);
  rmSync(home.path("model/tokenizer.json"));
  await failure("~/model").toThrow(/tokenizer\.json is missing/);
  home.write("model/tokenizer.json", await download(MINILM, "tokenizer.json"));
  home.write("model/onnx/model_quantized.onnx", "version https://git-lfs.github.com/spec/v1\n");
  await failure("~/model").toThrow(UserError);
  await failure("~/model").toThrow(/model_quantized\.onnx/);
});
