import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { modelStatus } from "../../src/embedding/local";
import { runtimeFolder, servesTarget } from "../../src/embedding/local/layout";
import { scratch } from "../support/scratch";
import { cosine, installCopy, load, MINILM_REFERENCE, REFERENCES } from "./local-support";

const NATIVE_LIBRARY = /onnxruntime\.(so|1|dll)/;
const NATIVE_FOLDERS = /^runtime.(?!wasm)/;

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it("switches telemetry off before the native runtime loads", async () => {
  vi.stubEnv("ORT_DISABLE_TELEMETRY", undefined);
  let atLoad: string | undefined;
  vi.spyOn(process, "dlopen").mockImplementation(() => {
    atLoad = process.env.ORT_DISABLE_TELEMETRY;
    throw new Error("stopped here");
  });
  await load(installCopy(scratch(), /multilingual/), "minilm");
  expect(atLoad).toBe("1");
});

it("uses the native runtime where it loads", async () => {
  expect(await modelStatus(scratch().host, "multilingual")).toEqual({ model: "multilingual", runtime: "native" });
});

it("falls back to WASM when the native runtime is broken, says why, and gives the same vectors", async () => {
  const host = installCopy(scratch(), NATIVE_LIBRARY);
  const folder = runtimeFolder(host.installDir, `${process.platform}-${process.arch}`);
  writeFileSync(join(folder, "onnxruntime_binding.node"), "not a library");
  const embedder = await load(host, "multilingual");
  expect(embedder).toMatchObject({ runtime: "wasm", notice: expect.stringMatching(/WASM.*did not load \(./) });
  for (const { text, vector } of REFERENCES) {
    expect(cosine(await embedder.embedRequest(text), vector)).toBeGreaterThan(0.99);
  }
  const { nearWords } = await embedder.embedAndGloss("咖啡");
  expect(nearWords.flat().map(({ word }) => word)).toContain("coffee");
});

it("runs on WASM in the universal package, from a folder whose name needs escaping in a URL", async () => {
  const embedder = await load(installCopy(scratch("Zoë #1 100%"), NATIVE_FOLDERS), "minilm");
  expect(embedder).toMatchObject({ runtime: "wasm", notice: expect.stringContaining("is not in this package") });
  expect(cosine(await embedder.embedRequest(MINILM_REFERENCE.text), MINILM_REFERENCE.vector)).toBeGreaterThan(0.99);
});

it("leaves out only the native runtimes of other platforms, with either kind of slash", () => {
  const paths = ["skrt.js", "models\\minilm", "runtime", "runtime\\wasm\\ort.cjs", "runtime\\win32-x64\\a.dll"];
  expect(paths.filter((path) => servesTarget(path, "win32-x64"))).toEqual(paths);
  expect(servesTarget("runtime\\win32-arm64\\a.dll", "win32-x64")).toBe(false);
  expect(servesTarget("runtime/linux-x64", "universal")).toBe(false);
});
