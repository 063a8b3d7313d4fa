import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { setProvider } from "../../src/library/provider";
import { openSession } from "../../src/search/session";
import { type Answer, geminiError, KEY, openaiError, providerServer, vectorOf } from "../support/provider-server";
import { scratch } from "../support/scratch";

const CHINESE = "写一封营销邮件";
const DEBUGGING = `${"Work step by step. ".repeat(12)}Find the root cause of a failure.`;

/** A home as the Go tool leaves it after `provider setup`: the key is in the credentials file. */
async function withProvider(format: "gemini" | "openai" = "gemini", { fillers = 12, config = {} } = {}) {
  const home = scratch();
  const server = await providerServer({ key: KEY });
  home.skill("systematic-debugging", DEBUGGING);
  home.skill("pdf", "Merge and split PDF files.");
  home.skill("mailer", "Write a marketing email or newsletter.");
  for (let at = 0; at < fillers; at++) home.skill(`filler-${at}`, `Looks after marketing topic${at}.`);
  const configure = (more: object = {}, api: object = {}) =>
    home.write(".skrt/config.json", {
      embedder: "off",
      providers: { api: { endpoint: server[format], ...api } },
      ...more,
    });
  configure(config);
  home.write(".skrt/credentials", `GEMINI_API_KEY=${KEY}\n`);
  async function query(...args: string[]) {
    const { code, stdout, stderr } = await home.skrt(["query", ...args]);
    expect(code).toBe(0);
    expect(stdout + stderr).not.toContain(KEY.slice(8));
    const { provider, results, query } = JSON.parse(stdout);
    return { provider, query, results: results as { name: string; score: number }[], stderr };
  }
  return { ...home, server, configure, query };
}

describe("routing through a provider", () => {
  it.each(["gemini", "openai"] as const)("finds a skill that shares no word with the request (%s)", async (format) => {
    const { query } = await withProvider(format);
    const { provider, results, stderr } = await query("my app crashes on startup");
    expect([provider, results[0]?.name, stderr]).toEqual(["api", "systematic-debugging", ""]);
    expect(results[0]?.score).toBeGreaterThanOrEqual(30);
  });

  it("embeds each whole description once, and then makes one request for a query", async () => {
    const { query, server, skill } = await withProvider();
    await query("merge files");
    expect(server.received).toHaveLength(2);
    expect(server.takeTexts().join()).toContain(DEBUGGING);
    await query("split files");
    expect(server.takeTexts()).toEqual(["split files"]);
    skill("pdf", "Sign PDF files.");
    await query("sign files");
    expect(server.takeTexts()).toEqual([expect.stringContaining("Sign PDF files."), "sign files"]);
  });

  it("answers a first query over hundreds of skills, and embeds them once among parallel queries", async () => {
    const { json, server } = await withProvider("gemini", {
      fillers: 297,
      config: { fusion: { timeout_ms: 60_000 } },
    });
    const answers = await Promise.all(
      ["a", "b", "c"].map((query) => json(["query", "--batch"], { input: JSON.stringify({ query }) })),
    );
    expect(answers.map(({ provider }) => provider)).toEqual(["api", "api", "api"]);
    expect(server.takeTexts()).toHaveLength(303);
  });

  it("takes the Go tool's stored 500 ms as unset", async () => {
    const { query, server } = await withProvider("gemini", { config: { fusion: { timeout_ms: 500 } } });
    server.intercept = () => new Promise((answer) => setTimeout(() => answer(undefined), 600));
    expect((await query("merge files")).provider).toBe("api");
  });

  it("gives the same scores whatever range the model's cosines have", async () => {
    const { query, server, configure } = await withProvider("openai");
    const scores = async () => [
      (await query("my app crashes")).results[0]?.score,
      (await query("asdfgh")).results[0]?.score ?? 0,
    ];
    const [wide = 0, wideNoise] = await scores();
    // A large shared component pushes every cosine above 0.85.
    const narrow = (text: string) => [...vectorOf(text).map((value, _, all) => value / Math.hypot(...all)), 3];
    server.intercept = ({ texts }) => ({ body: { data: texts.map((text) => ({ embedding: narrow(text) })) } });
    configure({}, { model: "narrow" });
    const [tight = 0, tightNoise] = await scores();
    expect(Math.abs(wide - tight)).toBeLessThanOrEqual(5);
    expect(Math.max(wideNoise ?? 0, tightNoise ?? 0)).toBeLessThan(30);
  });

  it("keeps scores within 0 to 100 and a name at 100, with opposite vectors and weights of 5", async () => {
    const { query, server } = await withProvider("openai", {
      config: { fusion: { keyword_weight: 5, ai_weight: 5 }, min_score: 0 },
    });
    const opposed = (text: string) => vectorOf(text).map((value) => (text === "pdf" ? -value : value));
    server.intercept = ({ texts }) => ({ body: { data: texts.map((text) => ({ embedding: opposed(text) })) } });
    const { results } = await query("pdf", "--top", "20");
    expect(results[0]).toMatchObject({ name: "pdf", score: 100 });
    expect(results.filter(({ score }) => !(score >= 0 && score <= 100))).toEqual([]);
  });

  it("lets the fusion weights decide between keywords and embeddings", async () => {
    const { query, configure, skill } = await withProvider();
    skill("startup-app", "Launch my app at startup.");
    configure({ fusion: { keyword_weight: 1, ai_weight: 0 } });
    expect((await query("my app crashes on startup")).results[0]?.name).toBe("startup-app");
    configure({ fusion: { keyword_weight: 0, ai_weight: 1 } });
    expect((await query("my app crashes on startup")).results[0]?.name).toBe("systematic-debugging");
  });

  it("uses the provider in local_first mode only under -p api", async () => {
    const { query, server } = await withProvider("gemini", { config: { provider_mode: "local_first" } });
    expect([(await query(CHINESE)).provider, server.received]).toEqual(["local", []]);
    expect((await query("pdf", "-p", "api")).provider).toBe("api");
  });
});

describe("with more missing vectors than two seconds allow", () => {
  /** Each request takes 0.8 s on a clock of its own. */
  async function slowProvider() {
    const home = await withProvider("gemini", { fillers: 297 });
    const host = {
      ...home.host,
      env: { ...home.env, GEMINI_API_KEY: KEY },
      now: () => home.server.received.length * 800,
    };
    const ask = async (provider?: "api") => (await openSession(host, { vectors: "brief", provider })).route("pdf");
    return { ...home, ask };
  }

  it("answers locally, and leaves the rest to a background job that embeds each skill once", async () => {
    const { ask, server, skrt } = await slowProvider();
    expect(await ask()).toMatchObject({
      provider: "local",
      matches: [{ score: 100 }],
      notices: [expect.stringMatching(/100 of 300 .* background job/)],
    });
    await vi.waitFor(() => expect(server.received).toHaveLength(6), { timeout: 100_000 });
    expect((await skrt(["provider", "index"])).code).toBe(0);
    expect((await ask()).provider).toBe("api");
    expect(server.takeTexts()).toHaveLength(301);
  });

  it("leaves the rest to the next query where -p api is the only consent", async () => {
    const { ask, server, skrt, path } = await slowProvider();
    rmSync(path(".skrt/credentials"));
    expect((await ask("api")).notices).toEqual([expect.stringMatching(/100 of 300 .* next query/)]);
    expect((await skrt(["provider", "index"], { env: { GEMINI_API_KEY: KEY } })).code).toBe(1);
    expect([(await ask("api")).provider, (await ask("api")).provider]).toEqual(["local", "api"]);
    expect(server.takeTexts()).toHaveLength(301);
  });

  it("sends no further batch once the user goes back to local", async () => {
    const { server, skrt, host } = await withProvider("gemini", { fillers: 147 });
    server.intercept = () => setProvider(host, "local").then(() => undefined);
    expect((await skrt(["provider", "index"])).stderr).toContain("switched off");
    expect(server.received).toHaveLength(1);
  });
});

describe("when the provider fails", () => {
  it.each<[string, Answer, RegExp]>([
    ["a timeout", "hang", /timed out/],
    ["a refused key that the server quotes", openaiError(401, `Incorrect API key: ${KEY}`), /refused the key/],
    ["a rate limit", { status: 429, headers: { "retry-after": "60" }, body: {} }, /rate for 60 s/],
    ["a server error", { status: 500, body: "" }, /HTTP 500/],
    ["empty vectors", { body: { data: Array(15).fill({ embedding: [] }) } }, /empty vector/],
  ])("answers locally after %s, says so, and gives the reason", async (_, answer, reason) => {
    const { query, server } = await withProvider("openai", {
      config: { fusion: { timeout_ms: answer === "hang" ? 1500 : 0 } },
    });
    server.intercept = () => answer;
    const { provider, results, stderr } = await query("pdf", "-v");
    expect([provider, results[0]?.score]).toEqual(["local", 100]);
    expect(stderr).toMatch(reason);
  });

  it("names no key when the connection for a translation is refused", async () => {
    const { query, server } = await withProvider();
    await server.close();
    expect(await query(CHINESE, "-v")).toMatchObject({
      provider: "local",
      stderr: expect.stringContaining("ECONNREFUSED"),
    });
  });

  it("keeps what was embedded before a rate limit, and resumes with the rest", async () => {
    const { json, skrt, server } = await withProvider("gemini", { fillers: 147 });
    const batch: Parameters<typeof skrt> = [["query", "--batch"], { input: '{"query": "pdf"}' }];
    let quota = 100;
    server.intercept = ({ texts }) => {
      quota -= texts.length;
      return quota < 0 ? geminiError(429, "RESOURCE_EXHAUSTED", "Quota", [{ retryDelay: "36s" }]) : undefined;
    };
    const { stdout, stderr } = await skrt(...batch);
    expect([JSON.parse(stdout).provider, stderr]).toEqual(["local", expect.stringContaining("100 of 150")]);
    server.takeTexts();
    quota = 100;
    expect((await json(...batch)).provider).toBe("api");
    expect(server.takeTexts()).toHaveLength(51);
  });

  it("waits out a rate limit in `index`, after which a query is one request", async () => {
    const { query, server, skrt } = await withProvider("gemini", { fillers: 97 });
    server.intercept = () =>
      server.received.length === 2
        ? geminiError(429, "RESOURCE_EXHAUSTED", "Quota", [{ retryDelay: "0.2s" }])
        : undefined;
    expect((await skrt(["index"])).code).toBe(0);
    server.intercept = () => undefined;
    server.takeTexts();
    await query("pdf");
    expect(server.takeTexts()).toEqual(["pdf"]);
  });

  it("does not wait for another process's indexing past the deadline", async () => {
    const { query, server, skrt } = await withProvider("gemini", { config: { fusion: { timeout_ms: 300 } } });
    const reached = new Promise<void>((resolve) => {
      server.intercept = () => {
        resolve();
        return "hang";
      };
    });
    const indexing = skrt(["index"]);
    await reached;
    expect([(await query("pdf")).provider, server.received.length]).toEqual(["local", 1]);
    await server.close();
    expect(await indexing).toMatchObject({ code: 0, stderr: expect.stringContaining("not finished") });
  });

  it("does not ask a silent provider again for each line of a batch", async () => {
    const { skrt, server } = await withProvider("openai", { config: { fusion: { timeout_ms: 1500 } } });
    server.intercept = () => "hang";
    const { stdout } = await skrt(["query", "--batch"], { input: '{"query": "pdf"}\n'.repeat(3) });
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).provider),
    ).toEqual(["local", "local", "local"]);
    expect(server.received.length).toBeLessThanOrEqual(1);
  });

  it("does not send a whole library with each query when its vectors cannot be stored", async () => {
    const { query, server, write } = await withProvider("openai", { fillers: 60 });
    write(".skrt/cache", "A file where the folder should be");
    const { provider, results, stderr } = await query("pdf");
    expect([provider, results[0]?.name, server.received]).toEqual(["local", "pdf", []]);
    expect(stderr).toContain("Nothing can be stored");
  });

  it("sends nothing to Gemini without a key, even under -p api", async () => {
    const { query, server, path } = await withProvider();
    rmSync(path(".skrt/credentials"));
    expect(await query("pdf", "-p", "api")).toMatchObject({
      provider: "local",
      stderr: expect.stringContaining("needs a key"),
    });
    expect(server.received).toEqual([]);
  });
});

describe("translation in a query", () => {
  it("ranks both wordings, embeds the English, and reports the query as typed", async () => {
    const { query, server, skill } = await withProvider();
    skill("xhs", "营销邮件与小红书内容策划");
    const answer = await query(CHINESE);
    expect(answer.query).toBe(CHINESE);
    expect(answer.results.map(({ name }) => name)).toEqual(expect.arrayContaining(["mailer", "xhs"]));
    expect(answer.stderr).toContain(`Translated: "${CHINESE}" → "write a marketing email"`);
    expect(server.received.map(({ url }) => url).join()).not.toContain(KEY);
    expect(server.takeTexts().at(-1)).toBe("write a marketing email");
  });

  it.each([1, 10])("honours --top %i", async (top) => {
    const { query } = await withProvider("gemini", { config: { min_score: 0 } });
    expect((await query(CHINESE, "--top", String(top))).results).toHaveLength(top);
  });

  it("never sends a Gemini path to an OpenAI-style endpoint", async () => {
    const { query, server } = await withProvider("openai");
    await query(CHINESE);
    expect(new Set(server.received.map(({ url }) => url))).toEqual(new Set(["/v1/embeddings"]));
  });

  it("embeds the original when the translation fails", async () => {
    const { query, server } = await withProvider();
    server.intercept = ({ translates }) => (translates ? geminiError(404, "NOT_FOUND", "Retired") : undefined);
    expect(await query(CHINESE)).toMatchObject({
      provider: "api",
      stderr: expect.stringMatching(/not translated.*Retired/),
    });
    expect(server.takeTexts().at(-1)).toBe(CHINESE);
  });

  it("gives the local router the translation when the embeddings fail", async () => {
    const { query, server } = await withProvider();
    server.intercept = ({ translates }) => (translates ? undefined : geminiError(404, "NOT_FOUND", "Retired"));
    const { provider, results } = await query(CHINESE);
    expect([provider, results[0]?.name]).toEqual(["local", "mailer"]);
  });

  it("stores no request and no key in the cache", async () => {
    const { query, path } = await withProvider();
    await query(`${CHINESE} zebracrossing`);
    const files = readdirSync(path(".skrt/cache"), { recursive: true, withFileTypes: true }).filter((file) =>
      file.isFile(),
    );
    const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8")).join();
    expect(["zebracrossing", KEY].filter((secret) => stored.includes(secret))).toEqual([]);
  });
});

describe("consent", () => {
  it("sends nothing, translations included, under -p local, --keywords or `provider set local`", async () => {
    const { query, server, skrt } = await withProvider();
    await query(CHINESE, "-p", "local");
    await query(CHINESE, "--keywords");
    await skrt(["provider", "set", "local"]);
    await query(CHINESE);
    await skrt(["index"]);
    expect(server.received).toEqual([]);
  });

  it("keeps the hook and the background job local, even with consent", async () => {
    const { server, skrt, cwd } = await withProvider();
    const input = JSON.stringify({ prompt: "merge these PDF files", cwd, hook_event_name: "UserPromptSubmit" });
    await skrt(["hook", "--agent", "claude"], { input });
    await skrt(["index", "--background"]);
    expect(server.received).toEqual([]);
  });

  it("takes a key in the environment as consent only with -p api or `provider set api`", async () => {
    const { json, server, path, host } = await withProvider("gemini", { config: { provider: "api" } });
    rmSync(path(".skrt/credentials"));
    const providerFor = async (...flags: string[]) =>
      (await json(["q", "pdf", ...flags], { env: { GEMINI_API_KEY: KEY } })).provider;
    expect([await providerFor(), server.received]).toEqual(["local", []]);
    expect([await providerFor("-p", "api"), await providerFor()]).toEqual(["api", "local"]);
    await setProvider(host, "api");
    expect(await providerFor()).toBe("api");
  });

  it("does not carry consent, or the stored key, over to another endpoint", async () => {
    const { query, configure, host } = await withProvider();
    const other = await providerServer();
    await setProvider(host, "api");
    configure({}, { endpoint: other.openai });
    expect([(await query("pdf")).provider, other.received]).toEqual(["local", []]);
  });

  it("opens no connection in any command under default settings, even with a key in the environment", async () => {
    const { skrt, skill, write, read, cwd } = scratch();
    skill("pdf", "Merge PDF files.");
    write(".skrt/config.json", { provider: "api", provider_mode: "provider_first" });
    const log = write("connections", "");
    // Records and stops every connection, so that a fault here reaches no server.
    const guard = write(
      "guard.cjs",
      `require("node:net").Socket.prototype.connect = function (target) {
        require("node:fs").appendFileSync(${JSON.stringify(log)}, process.argv.slice(2).join(" ") + "\\n");
        throw new Error("blocked");
      };`,
    );
    const env = { GEMINI_API_KEY: KEY, OPENAI_API_KEY: KEY, NODE_OPTIONS: `--require ${JSON.stringify(guard)}` };
    const input = `${JSON.stringify({ query: CHINESE, prompt: CHINESE, cwd })}\n`;
    const lines = [
      ...["index", `query ${CHINESE}`, "query --batch", "list", "show pdf", "check", "doctor", "status", "smart-pin"],
      ...["pin add pdf", "dir list", "source list", "update", "provider", "provider models", "version", "help"],
      ...["connect --yes", "hook --agent claude", "park pdf --yes", "unpark pdf --yes", "disable pdf --yes"],
      ...["undo --yes", "disconnect --yes"],
    ];
    for (const line of lines) await skrt(line.split(" "), { env, input });
    expect(read("connections")).toBe("");

    const server = await providerServer();
    write(".skrt/config.json", { providers: { api: { endpoint: server.openai } } });
    await skrt(["query", "pdf", "-p", "api"], { env });
    expect(read("connections")).toBe("query pdf -p api\n");
  });
});
