import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ENGLISH, languageOf } from "../../src/base/language";
import { failureOf, ProviderError } from "../../src/embedding/remote/failure";
import type { RetryPolicy } from "../../src/embedding/remote/post";
import { providerOf } from "../../src/embedding/remote/provider";
import { remoteEmbedder } from "../../src/embedding/remote/remote-embedder";
import { translate } from "../../src/embedding/remote/translate";
import type { ApiSettings } from "../../src/store/config";
import { type Answer, geminiError, KEY, openaiError, providerServer, vectorOf } from "../support/provider-server";

async function client(format: "gemini" | "openai", settings: Partial<ApiSettings> = {}, timeMs = 20_000) {
  const server = await providerServer({ key: KEY });
  const waits: number[] = [];
  const policy: RetryPolicy = {
    now: Date.now,
    deadline: () => Date.now() + timeMs,
    retries: 2,
    onWait: (_, waitMs) => waits.push(waitMs),
  };
  const provider = providerOf({ endpoint: server[format], keyName: "K", ...settings }, KEY);
  const embedder = remoteEmbedder(provider, policy);
  return { server, waits, embedder, english: (request: string) => translate(provider, request, policy) };
}

function expectVectorsOf(vectors: Float32Array[], texts: string[]) {
  expect(vectors).toHaveLength(texts.length);
  for (const [at, text] of texts.entries()) {
    const expected = vectorOf(text);
    const cosine = expected.reduce((sum, value, i) => sum + value * (vectors[at]?.[i] ?? 0), 0);
    expect(cosine / Math.hypot(...expected)).toBeCloseTo(1, 4);
  }
}

const numbered = (count: number) => Array.from({ length: count }, (_, at) => `skill ${at}`);

describe("wire formats", () => {
  it("gives Gemini's first model retrieval task types, and the key in a header", async () => {
    const { server, embedder } = await client("gemini");
    expectVectorsOf(await embedder.embedSkills(["a", "b"]), ["a", "b"]);
    expectVectorsOf([await embedder.embedRequest("c")], ["c"]);
    const [batch, query] = server.received;
    expect(batch?.url).toMatch(/\/models\/gemini-embedding-001:batchEmbedContents$/);
    expect(batch?.body.requests?.map(({ taskType }) => taskType)).toEqual(Array(2).fill("RETRIEVAL_DOCUMENT"));
    expect(query?.body.taskType).toBe("RETRIEVAL_QUERY");
    expect(query?.headers.authorization).toBeUndefined();
  });

  it("gives Gemini's second model prefixes and no task type", async () => {
    const { server, embedder } = await client("gemini", { model: "models/gemini-embedding-2" });
    await embedder.embedSkills(["a"]);
    await embedder.embedRequest("b");
    expect(JSON.stringify(server.received)).not.toContain("taskType");
    expect(server.takeTexts()).toEqual(["title: none | text: a", "task: search result | query: b"]);
  });

  it("gives nomic its prefixes, unless the user sets others", async () => {
    const { server, embedder } = await client("openai", { model: "nomic-embed-text:latest", queryPrefix: "q: " });
    await embedder.embedSkills(["a"]);
    await embedder.embedRequest("b");
    expect(server.takeTexts()).toEqual(["search_document: a", "q: b"]);
  });

  it("places OpenAI's vectors by index, and asks for no dimensions unless told to", async () => {
    const { server, embedder } = await client("openai");
    expectVectorsOf(await embedder.embedSkills(numbered(3)), numbered(3));
    expect(server.received[0]?.body).toEqual({ model: "text-embedding-3-small", input: numbered(3) });
  });

  it.each([
    ["every index", (texts: string[]) => texts.map((text) => ({ embedding: vectorOf(text) }))],
    [
      "the index 0",
      (texts: string[]) => texts.map((text, at) => ({ index: at || undefined, embedding: vectorOf(text) })).reverse(),
    ],
  ])("reads a reply that leaves out %s", async (_, dataFor) => {
    const { server, embedder } = await client("openai");
    server.intercept = ({ texts }) => ({ body: { data: dataFor(texts) } });
    expectVectorsOf(await embedder.embedSkills(numbered(3)), numbered(3));
  });

  it("speaks OpenAI's format to Gemini's compatibility endpoint", async () => {
    const server = await providerServer({ key: KEY });
    const provider = providerOf({ endpoint: `${server.gemini}/openai`, keyName: "K" }, KEY);
    await remoteEmbedder(provider, { now: Date.now, deadline: () => Date.now() + 20_000, retries: 0 }).embedRequest(
      "a",
    );
    expect(server.received[0]?.body).toEqual({ model: "gemini-embedding-001", input: ["a"] });
  });

  it("replaces the Gemini model that the Go tool stores for OpenAI", () => {
    const settings = { endpoint: "https://api.openai.com/v1", keyName: "K", model: "gemini-embedding-001" };
    expect(providerOf(settings, KEY).model).toBe("text-embedding-3-small");
  });

  it("keys vectors by what changes them, and never by the key", () => {
    const keyOf = (change: Partial<ApiSettings>, key = KEY) => {
      const provider = providerOf({ endpoint: "http://localhost:9/v1", keyName: "K", ...change }, key);
      return remoteEmbedder(provider, { now: Date.now, deadline: Date.now, retries: 0 }).key;
    };
    const changes = [
      {},
      { model: "m" },
      { dimensions: 8 },
      { documentPrefix: "d" },
      { endpoint: "http://localhost:8" },
    ];
    expect(new Set(changes.map((change) => keyOf(change))).size).toBe(changes.length);
    expect(keyOf({ batchSize: 3 }, "another")).toBe(keyOf({}));
  });
});

describe("limits", () => {
  it.each(["gemini", "openai"] as const)("sends %s nothing empty, too long or too many", async (format) => {
    const { server, embedder } = await client(format);
    expect(await embedder.embedSkills(["", "漢".repeat(9000), ...numbered(250)])).toHaveLength(252);
    expect(server.takeTexts().join()).not.toContain("\uFFFD");
  });

  it.each(["batch size should not be larger than 10", "input limit is 10"])(
    "finds a server's smaller batch limit once: %s",
    async (message) => {
      const { server, embedder } = await client("openai");
      server.intercept = ({ texts }) => (texts.length > 10 ? openaiError(400, message) : undefined);
      expectVectorsOf(await embedder.embedSkills(numbered(100)), numbered(100));
      expect(server.received.filter(({ texts }) => texts.length > 10)).toHaveLength(3);
    },
  );

  it("shortens only the text that overflows a small window", async () => {
    const { server, embedder } = await client("openai");
    server.intercept = ({ texts }) =>
      texts.some((text) => text.length > 600)
        ? { status: 400, body: { message: "This model's maximum context length is 512 tokens" } }
        : undefined;
    const vectors = await embedder.embedSkills(["a", "b".repeat(550), "c".repeat(1000), "d"]);
    expectVectorsOf(vectors, ["a", "b".repeat(550), "c".repeat(500), "d"]);
  });

  it("stops shrinking when a server refuses every size", async () => {
    const { server, embedder } = await client("openai");
    server.intercept = () => ({ status: 413, body: "" });
    await expect(embedder.embedSkills(numbered(50))).rejects.toThrow("HTTP 413");
    expect(server.received.length).toBeLessThan(10);
  });
});

describe("failures", () => {
  const slowDown = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.8s" }];

  it.each<[string, Answer, number]>([
    ["Retry-After", { status: 429, headers: { "retry-after": "1" }, body: {} }, 1000],
    ["Gemini's RetryInfo", geminiError(429, "RESOURCE_EXHAUSTED", "Slow down", slowDown), 800],
    ["its own backoff after a 503", { status: 503, body: "<html>busy</html>" }, 500],
    ["its own backoff after a dropped connection", "drop", 500],
  ])("waits for %s, then succeeds", async (_, answer, atLeastMs) => {
    const { server, embedder, waits } = await client("gemini");
    server.intercept = () => (server.received.length === 1 ? answer : undefined);
    expectVectorsOf([await embedder.embedRequest("a")], ["a"]);
    expect(waits).toHaveLength(1);
    expect(waits[0]).toBeGreaterThanOrEqual(atLeastMs);
  });

  it.each<[string, Answer, RegExp]>([
    ["a wait past the deadline", { status: 429, headers: { "retry-after": "90" }, body: {} }, /rate for 90 s/],
    [
      "a daily quota",
      geminiError(429, "RESOURCE_EXHAUSTED", "x", [...slowDown, { violations: [{ quotaId: "EmbedPerDayFree" }] }]),
      /quota is used up/,
    ],
    ["an unpaid account", openaiError(429, "Check your plan", "insufficient_quota"), /quota is used up/],
    ["Gemini's 400 for a bad key", geminiError(400, "X", "No", [{ reason: "API_KEY_INVALID" }]), /refused the key/],
    ["a barred region", geminiError(400, "FAILED_PRECONDITION", "Location not supported"), /Location not supported/],
    ["Ollama's error string", { status: 404, body: { error: "model not found, try pulling it" } }, /try pulling it/],
    ["LM Studio's error under 200", { body: { error: "Unexpected endpoint" } }, /Unexpected endpoint/],
    ["a web page", { body: "<html>" }, /not answer with a JSON object/],
  ])("does not retry %s, and says why", async (_, answer, reason) => {
    const { server, embedder } = await client("openai");
    server.intercept = () => answer;
    await expect(embedder.embedSkills(["a", "b"])).rejects.toThrow(reason);
    expect(server.received).toHaveLength(1);
  });

  it.each([
    ["empty", [[], []]],
    ["all zeros", [[1], [0]]],
    ["too few", [[1]]],
    ["of unequal size", [[1], [1, 2]]],
    ["not numbers", [[1], ["1"]]],
    ["null", [null, [1]]],
    ["overflowing", [[1], [1e308]]],
  ])("rejects vectors that are %s", async (_, vectors) => {
    const { server, embedder } = await client("openai");
    server.intercept = () => ({ body: { data: vectors.map((embedding, index) => ({ index, embedding })) } });
    await expect(embedder.embedSkills(["a", "b"])).rejects.toThrow(ProviderError);
  });

  it("gives unit vectors or a provider error, whatever JSON comes back", async () => {
    const { server, embedder } = await client("openai");
    const item = fc.record(
      { index: fc.jsonValue(), embedding: fc.oneof(fc.jsonValue(), fc.array(fc.double())) },
      { requiredKeys: [] },
    );
    const replies = fc.oneof(fc.jsonValue(), fc.record({ data: fc.array(item, { maxLength: 2 }) }));
    const property = fc.asyncProperty(replies, async (body) => {
      server.intercept = () => ({ body: JSON.stringify(body) });
      const vector = await embedder.embedRequest("a").catch((error) => expect(error).toBeInstanceOf(ProviderError));
      if (vector instanceof Float32Array) expect(Math.hypot(...vector)).toBeCloseTo(1, 3);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("gives up on a silent server at the deadline", async () => {
    const { server, embedder } = await client("openai", {}, 100);
    server.intercept = () => "hang";
    await expect(embedder.embedRequest("a")).rejects.toThrow("timed out");
  });

  it("follows a redirect within the server, and never to another", async () => {
    const { server, embedder } = await client("openai");
    const other = await providerServer();
    const redirect = (location: string) => ({ status: 307, headers: { location }, body: "" });
    server.intercept = ({ url }) => (url.startsWith("/v1") ? redirect("/moved/v1/embeddings") : undefined);
    expectVectorsOf([await embedder.embedRequest("a")], ["a"]);
    server.intercept = () => redirect(`${other.openai}/embeddings`);
    await expect(embedder.embedRequest("a")).rejects.toThrow("redirects to another server");
    expect(other.received).toEqual([]);
  });

  it("keeps the key out of an error that quotes it, whole or in part, wherever the quote is cut", () => {
    const property = fc.property(fc.nat(1500), fc.constantFrom(KEY, KEY.slice(0, 20), KEY.slice(9)), (pad, quote) => {
      const text = JSON.stringify({ error: { message: `${"x ".repeat(pad >> 1)}key=${quote}.` } });
      const { message } = failureOf({ status: 401, text, retryAfter: undefined, location: undefined }, "s", KEY, 0);
      expect(message).not.toMatch(/sk-test|12345|abcde/);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it.each(["https://user:hunter2@localhost/v1", "https://localhost/v1?key=hunter2", "hunter2", "ftp://hunter2"])(
    "refuses the endpoint %s without repeating it",
    (endpoint) => {
      expect(() => providerOf({ endpoint, keyName: "K" }, KEY)).toThrow(/^The endpoint must(?!.*hunter2)/);
    },
  );
});

describe("translation", () => {
  it.each([
    "디버깅",
    "แก้บั๊ก",
    "כתוב מייל",
    "用NotebookLM查找资料",
    "исправь тесты",
    "ठीक करें",
    "créer une présentation",
    "fusionner des fichiers PDF",
    "Schreibe einen Newsletter",
    "viết email",
  ])("is wanted for %s", (request) => expect(languageOf(request)).not.toBe(ENGLISH));

  it.each([
    "seo。",
    "merge PDF files",
    "polish my résumé for this job",
    "plot α against 5 µs — “quickly” 🎉",
    "crawl example.de and de-duplicate",
  ])("is not wanted for %s", (request) => expect(languageOf(request)).toBe(ENGLISH));

  it("uses Gemini's current model with none of the settings that it ignores or rejects", async () => {
    const { server, english } = await client("gemini");
    expect(await english("写一封营销邮件")).toBe("write a marketing email");
    expect(server.received[0]?.url).toMatch(/\/models\/gemini-3.5-flash-lite:generateContent$/);
    expect(Object.keys(server.received[0]?.body.generationConfig ?? {})).toEqual(["maxOutputTokens"]);
  });

  it("uses the configured model, in the endpoint's own format", async () => {
    const { server, english } = await client("openai", { translationModel: "llama3" });
    server.translation = '<think>Chinese.</think>\n"write an email"\n';
    expect(await english("写邮件")).toBe("write an email");
    expect(server.received).toMatchObject([{ url: "/v1/chat/completions", body: { model: "llama3" } }]);
  });

  it.each([
    ["openai", undefined],
    ["gemini", "off"],
  ] as const)("sends nothing to %s when the model is %s", async (format, translationModel) => {
    const { server, english } = await client(format, { translationModel });
    expect(await english("写邮件")).toBeUndefined();
    expect(server.received).toEqual([]);
  });

  it("treats a reply with no text as a failure, and an echo as no translation", async () => {
    const { server, english } = await client("gemini");
    server.translation = "写邮件";
    expect(await english("写邮件")).toBeUndefined();
    server.intercept = () => ({ body: { candidates: [{ content: {}, finishReason: "MAX_TOKENS" }] } });
    await expect(english("写邮件")).rejects.toThrow("no text");
  });
});
