import { cpSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { buildCache, cachedFolder } from "../../scripts/cache";
import { addProduct, matrixOf, rowsOf } from "../../scripts/models/matrix";
import { quantizeRows } from "../../scripts/models/quantize";
import { MINILM } from "../../scripts/models/sources";
import { builtModel, stageModels } from "../../scripts/models/stage";
import { DIST, scratch } from "../support/scratch";

/** A build cache that holds MiniLM alone, and a hub that gives one answer to everything. */
async function buildAgainstHub(status: number) {
  const home = scratch();
  const minilm = await builtModel(MINILM);
  cpSync(minilm, home.path("cache", basename(minilm)), { recursive: true });
  const hub = createServer((_, response) => response.writeHead(status).end("something else"));
  await new Promise<void>((listening) => hub.listen(0, "127.0.0.1", listening));
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(hub.address() as AddressInfo).port}`);
  vi.stubEnv("SKRT_BUILD_CACHE", home.path("cache"));
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => {
    hub.close();
    log.mockRestore();
    vi.unstubAllEnvs();
  });
  return { dist: home.path("dist"), printed: () => log.mock.calls.join("\n") };
}

it("goes on with MiniLM alone, loudly, when the hub refuses the multilingual model", async () => {
  const { dist, printed } = await buildAgainstHub(403);
  await stageModels(dist, { release: false });
  expect(readdirSync(join(dist, "models"))).toEqual(["minilm"]);
  expect(printed()).toMatch(/WARNING: THIS BUILD HAS NO MULTILINGUAL MODEL.*\n.*HTTP 403/);
});

it("fails a release when the hub refuses", async () => {
  const { dist } = await buildAgainstHub(403);
  await expect(stageModels(dist, { release: true })).rejects.toThrow(/granite.*HTTP 403/);
});

it("fails any build on a wrong hash, and keeps nothing of the download", async () => {
  const { dist } = await buildAgainstHub(200);
  await expect(stageModels(dist, { release: false })).rejects.toThrow(/SHA-256/);
  expect(readdirSync(buildCache())).toHaveLength(1);
});

it("lets two builds fill one cache folder at once", async () => {
  await buildAgainstHub(403);
  const [first, second] = await Promise.all(
    ["a", "b"].map((name) => cachedFolder("same", async () => ({ [name]: name }))),
  );
  expect(second).toBe(first);
  expect(readdirSync(first ?? "")).toEqual(["a"]);
  expect(readdirSync(buildCache()).filter((name) => name.includes("draft"))).toEqual([]);
});

it("adds a low-rank update to a matrix, and refuses one of another shape", () => {
  const ones = matrixOf(2, 3, () => 1);
  const up = matrixOf(2, 2, (row, column) => row * 2 + column);
  const down = matrixOf(2, 3, (row, column) => row * 10 + column);
  expect([...addProduct(ones, up, down).values]).toEqual([11, 12, 13, 31, 36, 41]);
  expect(() => addProduct(ones, down, up)).toThrow(/does not fit/);
});

it("keeps each pair of weights small enough for a 16-bit sum of products", () => {
  const weights = fc.float32Array({ minLength: 16, maxLength: 16, min: -4, max: 4, noNaN: true });
  const staysInRange = (values: Float32Array) =>
    rowsOf(quantizeRows({ rows: 2, columns: 8, values }).codes).every((row) =>
      row.every((code, at) => Math.abs(code) <= 127 && Math.abs(code + (row[at ^ 1] ?? 0)) * 255 <= 32767),
    );
  fc.assert(
    fc.property(
      weights.map((values) => values.map((value) => Math.round(value * 1e4) / 1e4)),
      staysInRange,
    ),
    { seed: 1 },
  );
});

it("ships the licences of the models, the runtime and the bundled libraries", () => {
  const notices = readFileSync(join(DIST, "THIRD-PARTY-NOTICES.txt"), "utf8");
  const expected = ["granite", "MiniLM", "Apache License", "ONNX Runtime", "@huggingface/tokenizers", "js-yaml"];
  expect(expected.filter((name) => !notices.includes(name))).toEqual([]);
});
