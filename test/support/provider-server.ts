import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  body: Body;
  /** The texts to embed. Empty for a translation. */
  texts: string[];
  translates: boolean;
}

interface GeminiItem {
  model?: string;
  content?: { parts: { text: string }[] };
  taskType?: string;
  outputDimensionality?: number;
}

interface Body extends GeminiItem {
  requests?: GeminiItem[];
  input?: string[];
  dimensions?: number;
  generationConfig?: Record<string, unknown>;
}

export type Answer = { status?: number; headers?: Record<string, string>; body: unknown } | "hang" | "drop";

export const KEY = "sk-test-0123456789abcdefghijklmnop";

/** Words of one line mean the same to the fake model, which lets a test match texts that share no word. */
const MEANINGS = [/crash|debug|root cause/i, /pdf|paperwork/i, /slides|deck|keynote/i, /email|newsletter/i];
const SIZE = 64;

/** A loopback server that speaks both wire formats, and refuses what their documentation says is refused. */
export async function providerServer(options: { key?: string } = {}) {
  const received: Received[] = [];
  const mock = {
    received,
    openai: "",
    gemini: "",
    translation: "write a marketing email",
    /** Answers in place of the well-behaved server, when it returns something. */
    intercept: (_request: Received): Answer | undefined | Promise<Answer | undefined> => undefined,
    /** Every text sent for embedding since the last call. */
    takeTexts: () => received.splice(0).flatMap(({ texts }) => texts),
  };
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Body;
    const url = request.url ?? "";
    const items = body.requests ?? (body.content ? [body] : []);
    const texts = body.input ?? items.map(({ content }) => content?.parts[0]?.text ?? "");
    const call = { url, headers: request.headers, body, texts, translates: /generateContent|completions/.test(url) };
    received.push(call);
    const wellBehaved = url.includes("/v1beta/models/") ? gemini : openai;
    const answer = (await mock.intercept(call)) ?? wellBehaved(call, options.key, mock.translation);
    if (answer === "drop") request.socket.destroy();
    if (typeof answer === "string") return;
    response.writeHead(answer.status ?? 200, { "content-type": "application/json", ...answer.headers });
    response.end(typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body));
  });
  let connections = 0;
  server.on("connection", () => connections++);
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => {
    server.closeAllConnections();
    return new Promise<void>((closed) => server.close(() => closed()));
  };
  onTestFinished(close);
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(mock, {
    openai: `${origin}/v1`,
    gemini: `${origin}/generativelanguage.googleapis.com/v1beta`,
    connections: () => connections,
    close,
  });
}

/** Not of unit length. Texts that share no meaning are nearly orthogonal. */
export function vectorOf(text: string): number[] {
  let seed = [...text].reduce((hash, letter) => (hash * 31 + (letter.codePointAt(0) ?? 0)) % 2147483647, 7) || 1;
  return Array.from({ length: SIZE }, (_, at) => {
    seed = (seed * 48271) % 2147483647;
    return at < MEANINGS.length ? Number(MEANINGS[at]?.test(text)) * 6 : seed / 2147483647 - 0.5;
  });
}

export function geminiError(code: number, status: string, message: string, details: object[] = []): Answer {
  return { status: code, body: { error: { code, status, message, details } } };
}

export function openaiError(status: number, message: string, code = "invalid_request_error"): Answer {
  return { status, body: { error: { message, type: code, code } } };
}

function gemini({ url, headers, body, texts }: Received, key: string | undefined, translation: string): Answer {
  const invalid = (message: string, details?: object[]) => geminiError(400, "INVALID_ARGUMENT", message, details);
  if (headers["x-goog-api-key"] !== key) return invalid("API key not valid.", [{ reason: "API_KEY_INVALID" }]);
  const [, model, method] = /\/(models\/[^:]+):(\w+)$/.exec(url) ?? [];
  if (method === "generateContent") return { body: { candidates: [{ content: { parts: [{ text: translation }] } }] } };
  if (!model?.includes("gemini-embedding")) return geminiError(404, "NOT_FOUND", `${model} is not found`);
  if (texts.length > 100) return invalid("At most 100 requests can be in one batch");
  if (texts.some((text) => text === "" || Buffer.byteLength(text) > 2048)) return invalid("Bad content");
  if (method === "embedContent") return { body: { embedding: { values: vectorOf(texts[0] ?? "") } } };
  if (!body.requests?.every((item) => item.model === model)) return invalid("Each request must name the URL's model");
  return { body: { embeddings: texts.map((text) => ({ values: vectorOf(text) })) } };
}

function openai({ url, headers, texts }: Received, key: string | undefined, translation: string): Answer {
  if (key && headers.authorization !== `Bearer ${key}`) {
    return openaiError(401, `Incorrect API key provided: ${headers.authorization?.slice(7)}.`, "invalid_api_key");
  }
  if (url.endsWith("/chat/completions")) return { body: { choices: [{ message: { content: translation } }] } };
  if (!/\/(v1|openai)\/embeddings$/.test(url))
    return { body: { error: `Unexpected endpoint or method. (POST ${url})` } };
  const bytes = texts.map((text) => Buffer.byteLength(text));
  const fits = bytes.every((size) => size > 0 && size <= 8192) && bytes.reduce((a, b) => a + b) <= 300_000;
  if (!fits || texts.length > 2048) return openaiError(400, "Invalid input");
  return { body: { data: texts.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse() } };
}
