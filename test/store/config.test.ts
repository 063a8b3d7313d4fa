import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseObject } from "../../src/base/json";
import { addPins } from "../../src/library/settings";
import { configFrom, readConfig } from "../../src/store/config";
import { findKey, withKey } from "../../src/store/credentials";
import { scratch } from "../support/scratch";

const CONFIG = ".skrt/config.json";

function configOf(content: string | object) {
  const { host, write } = scratch();
  write(CONFIG, content);
  return readConfig(host);
}

describe("reading the config", () => {
  it("reads a file that spells out the Go tool's defaults as no file at all", () => {
    const { host, write } = scratch();
    const defaults = readConfig(host);
    write(CONFIG, {
      skill_dirs: Object.values(defaults.dirLabels),
      pinned: null,
      weights: {},
      top_n: 5,
      min_score: 10,
      ignore_dir_names: defaults.ignoreDirNames,
      provider: "api",
      provider_mode: "provider_first",
      providers: { api: { endpoint: `${defaults.api?.endpoint}/`, api_key_env: "GEMINI_API_KEY", model_path: "" } },
      fusion: { keyword_weight: 0.6, ai_weight: 0.4, timeout_ms: 500 },
    });
    expect(readConfig(host)).toEqual(defaults);
    expect(defaults.fusion.timeoutMs).toBe(10_000);
  });

  it("reads the same with a BOM and CRLF, and takes a blank file as empty", () => {
    expect(configOf('\uFEFF{\r\n\t"top_n": 3\r\n}\r\n')).toMatchObject({ topN: 3, warnings: [] });
    expect(configOf(" \n")).toMatchObject({ topN: 5, warnings: [] });
  });

  it("keeps a min_score of 0, and takes a top_n of 0 as unset", () => {
    expect(configOf({ min_score: 0, top_n: 0 })).toMatchObject({ minScore: 0, topN: 5 });
  });

  it.each([
    [{ keyword_weight: 5, ai_weight: 5 }, 0.5],
    [{ keyword_weight: 0, ai_weight: 0 }, 0.4],
    [{ keyword_weight: -1, ai_weight: 0.2 }, 1],
    [{ keyword_weight: 1 }, 0],
  ])("normalises the fusion weights %j", (fusion, aiWeight) => {
    expect(configOf({ fusion }).fusion).toMatchObject({ aiWeight, keywordWeight: 1 - aiWeight });
  });

  it.each([
    ['{\n  "pinned": ["a",]\n}', "line 2, column 18"],
    ['{\r\n  "top_n": 3,\r\n}', "line 3, column 1"],
    ['{\n  // mine\n  "top_n": 3}', "line 2, column 3"],
    ['{"top_n": ', "line 1, column 11"],
    ["[]", "must hold a JSON object"],
  ])("names the file and the position of the fault in %j", (text, position) => {
    const { warnings, provider, api } = configOf(text);
    expect(warnings).toEqual([expect.stringMatching(new RegExp(`config.json.*${position}`))]);
    expect({ provider, api }).toEqual({ provider: "local", api: undefined });
  });

  it("loses only the value that is of the wrong kind", () => {
    const config = configOf({ top_n: "many", pinned: ["pdf", 7], weights: { pdf: 5, xlsx: "high" } });
    expect(config).toMatchObject({ topN: 5, pinned: ["pdf"], weights: { pdf: 5, xlsx: 0 } });
    expect(config.warnings.join()).toMatch(/"pinned".*"weights.xlsx".*"top_n"/);
    expect(config.weights.constructor).toBeUndefined();
  });

  it("takes an unknown provider as local, and says so", () => {
    const warnings = [expect.stringContaining('counts as "local"')];
    expect(configOf({ provider: "API" })).toMatchObject({ provider: "local", warnings });
  });

  it("never falls back to Gemini from an endpoint that it cannot read", () => {
    expect(configOf({ providers: { api: { endpoint: ["http://localhost:11434/v1"] } } }).api).toBeUndefined();
  });

  it("disables a source whose settings it cannot read in full", () => {
    const { sources } = configOf({ sources: [{ name: "a", path: "/a", disabled: "yes" }, { name: "b" }] });
    expect(sources).toMatchObject([{ name: "a", disabled: true }]);
  });

  it("gives usable settings for any JSON under any key", () => {
    const { host } = scratch();
    const value = fc.jsonValue({ maxDepth: 1 });
    const anyUnder = (keys: string, inner: fc.Arbitrary<unknown> = value) => {
      const values = fc.oneof(value, inner, fc.array(inner, { maxLength: 2 }));
      return fc.dictionary(fc.constantFrom(...keys.split(" ")), values, { maxKeys: 3 });
    };
    const nested = anyUnder("api keyword_weight ai_weight timeout_ms name path install", anyUnder("endpoint model"));
    const keys = "skill_dirs removed_skill_dirs pinned weights top_n min_score provider providers fusion sources";
    const property = fc.property(anyUnder(keys, nested), (stored) => {
      const { topN, fusion, pinned, weights } = configFrom(host, stored);
      expect(topN).toBeGreaterThan(0);
      expect(fusion.keywordWeight + fusion.aiWeight).toBeCloseTo(1);
      expect(pinned.every((name) => typeof name === "string")).toBe(true);
      expect(Object.values(weights).every(Number.isFinite)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("points at a stray character wherever it stands between values", () => {
    const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.nat(), (value, pick) => {
      const lines = JSON.stringify(value, null, 2).split("\n");
      const at = pick % lines.length;
      const text = lines.with(at, `@${lines[at]}`).join("\n");
      expect(() => parseObject("f", text)).toThrow(`line ${at + 1}, column 1.`);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("writing the config", () => {
  it.each([
    ["pin", "add", "c"],
    ["dir", "remove", "~/.agents/skills"],
    ["source", "add", "s", "."],
    ["provider", "set", "local"],
    ["provider", "setup", "--no-test", "--key", "k"],
  ])("%s %s refuses a file that does not parse, and names the position", async (...args) => {
    const { skrt, write, read } = scratch();
    const broken = '{\n  "pinned": ["a", "b"],\n}\n';
    write(CONFIG, broken);
    const { code, stderr } = await skrt(args);
    expect(code).toBe(1);
    expect(stderr).toMatch(/config\.json is not valid JSON at line 3, column 1/);
    expect(read(CONFIG)).toBe(broken);
  });

  it("keeps every pin and the earlier settings through 20 parallel writers", async () => {
    const { skrt, write, read } = scratch();
    write(CONFIG, { top_n: 7 });
    const names = Array.from({ length: 20 }, (_, at) => `skill-${at}`);
    const runs = await Promise.all(names.map((name) => skrt(["pin", "add", name])));
    expect(runs.filter(({ code }) => code !== 0)).toEqual([]);
    const { top_n, pinned } = JSON.parse(read(CONFIG));
    expect([top_n, pinned.sort()]).toEqual([7, names.sort()]);
  });

  it("keeps unknown keys exactly as they are written", async () => {
    const { host, write, read } = scratch();
    const textWith = (pins: string) => `\uFEFF{\r\n\t"id": 12345678901234567890,\r\n\t"pinned": [${pins}]\r\n}`;
    write(CONFIG, textWith('"a"'));
    await addPins(host, ["b"]);
    expect(read(CONFIG)).toBe(textWith('"a", "b"'));
  });

  it("adds to the Go tool's null list, and refuses to replace a value of another kind", async () => {
    const { host, write } = scratch();
    write(CONFIG, { pinned: null });
    await addPins(host, ["a"]);
    expect(readConfig(host).pinned).toEqual(["a"]);
    write(CONFIG, { pinned: "a" });
    await expect(addPins(host, ["b"])).rejects.toThrow('"pinned" is not a list');
  });
});

describe("credentials", () => {
  it.each(["# keys\n\nOTHER=x\n  K = a=b  \n", "\uFEFFK=a=b\r\n", 'export K="a=b"  # work\n', "K=old\nK=a=b\n#K=no"])(
    "finds the key in %j",
    (text) => {
      const { host, write } = scratch();
      write(".skrt/credentials", text);
      expect(findKey(host, "K")).toEqual({ value: "a=b", origin: "file" });
    },
  );

  it("prefers a variable that is not empty", () => {
    const { host, write } = scratch();
    write(".skrt/credentials", "K=stored\n");
    expect(findKey({ ...host, env: { K: "set" } }, "K")).toEqual({ value: "set", origin: "env" });
    expect(findKey({ ...host, env: { K: "" } }, "K")?.value).toBe("stored");
  });

  it("stores a key in any file so that it reads back and the other names stay", () => {
    const { host, write } = scratch();
    const line = fc.oneof(fc.string(), fc.constantFrom("K=old", "OTHER=1", "OTHER = 2", "# K=x", "export K=y", ""));
    const property = fc.property(fc.array(line), fc.constantFrom("\n", "\r\n"), (lines, end) => {
      write(".skrt/credentials", lines.join(end));
      const other = findKey(host, "OTHER");
      write(".skrt/credentials", withKey(lines.join(end), "K", "new"));
      expect([findKey(host, "K")?.value, findKey(host, "OTHER")]).toEqual(["new", other]);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
