import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { planSetup, setupProvider } from "../../src/library/provider";
import { readConfig } from "../../src/store/config";
import { KEY, providerServer } from "../support/provider-server";
import { DIST, scratch } from "../support/scratch";

describe("provider setup", () => {
  it("says what will be sent, tests a piped key, and stores it privately beside the others", async () => {
    const { skrt, write, read, path } = scratch();
    const server = await providerServer({ key: KEY });
    write(".skrt/credentials", "# mine\nOTHER=1\n");
    const { code, stdout, stderr } = await skrt(["prov", "setup", "--endpoint", server.gemini], {
      input: `${KEY}\r\n`,
    });
    expect([code, server.received.length]).toEqual([0, 1]);
    expect(stdout).toContain(`will be sent to ${server.gemini}`);
    expect(stdout + stderr).not.toContain(KEY);
    expect(read(".skrt/credentials")).toBe(`# mine\nOTHER=1\nGEMINI_API_KEY=${KEY}\n`);
    if (process.platform !== "win32") expect(statSync(path(".skrt/credentials")).mode & 0o777).toBe(0o600);
    expect(JSON.parse(read(".skrt/config.json"))).toEqual({
      provider: "api",
      provider_mode: "provider_first",
      providers: { api: { endpoint: server.gemini, api_key_env: "GEMINI_API_KEY", model: "gemini-embedding-001" } },
      fusion: { keyword_weight: 0.6, ai_weight: 0.4, timeout_ms: 10000 },
    });
  });

  it.each([
    ["no key", [], "No key was entered"],
    ["a key that is refused", ["--key", "sk-wrong-0123456789"], "refused the key"],
    ["an unknown model", ["--key", KEY, "-m", "nosuch"], "not found"],
    ["a weight that is no number", ["--key", KEY, "--ai-weight", "lots"], "must be numbers"],
    ["a key of two lines", ["--key", `${KEY}\nOTHER=1`], "one line"],
    ["the key in place of its name", ["--env", KEY], "not the key itself"],
    ["the key as a bare word", [KEY], "only options"],
  ])("saves nothing for %s", async (_, flags, message) => {
    const { skrt, path } = scratch();
    const server = await providerServer({ key: KEY });
    const { code, stdout, stderr } = await skrt(["provider", "setup", "--endpoint", server.gemini, ...flags]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(stdout + stderr).not.toContain("0123456789");
    expect(existsSync(path(".skrt"))).toBe(false);
  });

  it("saves with a warning when the server is not running", async () => {
    const { host } = scratch();
    const server = await providerServer();
    await server.close();
    expect(await setupProvider(host, { endpoint: server.openai })).toEqual({
      tested: false,
      warnings: [expect.stringContaining("not tested")],
    });
    expect(readConfig(host).api?.endpoint).toBe(server.openai);
  });

  it("needs no key for a local server, sends it none, and does not wait on an open stdin", async () => {
    const { json, skill, env, cwd } = scratch();
    skill("pdf", "Merge PDF files.");
    const server = await providerServer();
    const withKeys = { GEMINI_API_KEY: KEY, OPENAI_API_KEY: KEY };
    const args = [join(DIST, "skrt.js"), "provider", "setup", "--endpoint", server.openai];
    expect((await once(spawn(process.execPath, args, { cwd, env: { ...env, ...withKeys } }), "exit"))[0]).toBe(0);
    expect((await json(["query", "pdf"], { env: withKeys })).provider).toBe("api");
    expect(JSON.stringify(server.received)).not.toMatch(/authorization|gemini/i);
  });

  it.each([
    ["https://api.openai.com/v1/", "text-embedding-3-small", true],
    ["http://localhost:11434/v1/embeddings", "nomic-embed-text", false],
  ])("picks a model that fits %s", (endpoint, model, needsKey) => {
    const plan = planSetup(scratch().host, { endpoint });
    expect(plan).toMatchObject({ endpoint: expect.stringMatching(/v1$/), model, needsKey });
  });

  it("changes only what is given", async () => {
    const { skrt, read } = scratch();
    const server = await providerServer({ key: KEY });
    const custom = ["--endpoint", server.openai, "--env", "MINE", "--key", KEY, "--translation-model", "t"];
    await skrt(["provider", "setup", ...custom, "--kw-weight", "3", "--ai-weight", "1"]);
    const before = read(".skrt/config.json");
    expect((await skrt(["provider", "setup", "-m", "other"])).code).toBe(0);
    expect(read(".skrt/config.json")).toBe(before.replace("text-embedding-3-small", "other"));
  });

  it("neither sends one server's key to the next nor overwrites it", async () => {
    const { host, read } = scratch();
    const [first, second] = [await providerServer({ key: KEY }), await providerServer()];
    await setupProvider(host, { endpoint: first.openai, key: KEY });
    await setupProvider(host, { endpoint: second.openai });
    await setupProvider(host, { key: "second-key" });
    expect(JSON.stringify(second.received)).not.toContain(KEY);
    expect(read(".skrt/credentials")).toContain(KEY);
    expect((await setupProvider(host, { endpoint: first.openai })).tested).toBe(true);
  });

  it("says how to send a new server the key that it did not get", async () => {
    const { host } = scratch();
    const server = await providerServer({ key: KEY });
    const withKey = { ...host, env: { GEMINI_API_KEY: KEY } };
    await expect(setupProvider(withKey, { endpoint: server.openai })).rejects.toThrow("--env GEMINI_API_KEY");
    expect((await setupProvider(withKey, { endpoint: server.openai, keyName: "GEMINI_API_KEY" })).tested).toBe(true);
  });

  it("counts the provider as given up after `set local`, although its key stays", async () => {
    const { host, skrt, json } = scratch();
    await setupProvider(host, { endpoint: (await providerServer()).openai, key: KEY });
    await skrt(["provider", "set", "local"]);
    expect(await json(["provider", "--json"])).toMatchObject({ consent: false, active: false });
  });

  it("warns when a variable will hide the key just stored", async () => {
    const { host } = scratch();
    const { warnings } = await setupProvider({ ...host, env: { GEMINI_API_KEY: "old" } }, { key: KEY, skipTest: true });
    expect(warnings).toEqual([expect.stringContaining("also set in the environment")]);
  });
});

describe("provider status", () => {
  it.each([
    ["qzx", "****"],
    ["qzx45678", "****"],
    [KEY, "sk-t...mnop"],
  ])("masks the key %s as %s, and makes no request", async (key, masked) => {
    const { skrt } = scratch();
    const server = await providerServer();
    const setup = await skrt(["provider", "setup", "--endpoint", server.gemini, "--key", key, "--no-test"]);
    const status = await skrt(["provider"]);
    expect([setup.code, status.code, server.received]).toEqual([0, 0, []]);
    expect(status.stdout).toContain(`GEMINI_API_KEY = ${masked} (file)`);
    expect(setup.stdout + status.stdout).not.toContain(key);
  });

  it("says why a key in the environment is not used", async () => {
    const status = await scratch().json(["provider", "--json"], { env: { GEMINI_API_KEY: KEY } });
    expect(status).toMatchObject({ active: false, reason: expect.stringContaining("provider set api") });
  });
});
