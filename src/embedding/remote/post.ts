import type { Agent, IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { codeOf, messageOf } from "../../base/errors";
import { isObject, type JsonObject } from "../../base/json";
import { failureOf, ProviderError, type Reply, redact } from "./failure";
import type { Provider } from "./provider";
import { isLoopback } from "./services";

export interface RetryPolicy {
  now(): number;
  /** Returns the time by which a call that starts now must end, retries included. */
  deadline(): number;
  /** How many times to retry after a rate limit. A server error is retried twice at most. */
  retries: number;
  onWait?(failure: ProviderError, waitMs: number): void;
}

/** The largest valid reply, 2,048 vectors of 3,072 numbers, is about half of this. */
const MAX_REPLY_BYTES = 256 * 1024 * 1024;
const MAX_REDIRECTS = 3;
const SERVER_RETRIES = 2;
/** The wait triples each time, so five waits outlast a limit that is counted by the minute. */
const FIRST_WAIT_MS = 500;

/** Posts JSON below the endpoint, and retries what is worth it. Every failure is a `ProviderError`. */
export async function post(provider: Provider, path: string, body: object, policy: RetryPolicy): Promise<JsonObject> {
  const url = new URL(provider.endpoint + path);
  const deadline = policy.deadline();
  for (let retry = 0; ; retry++) {
    try {
      const reply = await sendWithinOrigin(provider, url, JSON.stringify(body), deadline - policy.now());
      return answerIn(reply, url.host, provider.key, policy.now());
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      const retries = { rate: policy.retries, server: Math.min(policy.retries, SERVER_RETRIES) };
      if ((error.kind !== "rate" && error.kind !== "server") || retry >= retries[error.kind]) throw error;
      const waitMs = (error.retryAfterMs ?? FIRST_WAIT_MS * 3 ** retry) + Math.random() * 200;
      if (policy.now() + waitMs >= deadline) throw error;
      policy.onWait?.(error, waitMs);
      await sleep(waitMs);
    }
  }
}

function answerIn(reply: Reply, server: string, key: string | undefined, now: number): JsonObject {
  if (reply.status < 200 || reply.status > 299) throw failureOf(reply, server, key, now);
  let answer: unknown;
  try {
    answer = JSON.parse(reply.text);
  } catch {
    // The failure is reported below, without the parser's message, which would quote the reply.
  }
  if (!isObject(answer)) throw new ProviderError("refused", `${server} did not answer with a JSON object.`);
  // LM Studio answers a wrong path with 200.
  if (answer.error) throw failureOf(reply, server, key, now);
  return answer;
}

/** Consent and the key are for one server, so a redirect is followed only within it. */
async function sendWithinOrigin(provider: Provider, url: URL, body: string, timeMs: number): Promise<Reply> {
  const late = new ProviderError("timeout", `${url.host} timed out.`);
  if (timeMs <= 0) throw late;
  const signal = AbortSignal.timeout(Math.ceil(timeMs));
  try {
    for (let target = url, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const reply = await send(target, headersFor(provider), body, signal);
      if (reply.status < 300 || reply.status > 399 || !reply.location) return reply;
      target = new URL(reply.location, target);
      if (target.origin !== url.origin) {
        throw new ProviderError("refused", `${url.host} redirects to another server, and we do not follow.`);
      }
    }
    throw new ProviderError("refused", `${url.host} redirects too often.`);
  } catch (error) {
    if (error instanceof ProviderError) throw error;
    if (signal.aborted) throw late;
    const cause = codeOf(error) ?? redact(messageOf(error), provider.key);
    if (cause === "ECONNRESET") throw new ProviderError("server", `${url.host} closed the connection.`);
    throw new ProviderError("unreachable", `${url.host} cannot be reached (${cause}).`);
  }
}

function headersFor({ format, key }: Provider): Record<string, string> {
  const json = { "Content-Type": "application/json" };
  if (!key) return json;
  return format === "gemini" ? { ...json, "x-goog-api-key": key } : { ...json, Authorization: `Bearer ${key}` };
}

/** We avoid `fetch`, because it takes longer to load than a query takes, and keeps connecting after it is aborted. */
async function send(url: URL, headers: Record<string, string>, body: string, signal: AbortSignal): Promise<Reply> {
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const agent = proxyAgent(url, signal);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: "POST", headers, signal, agent }, resolve)
      .on("proxyConnect", ({ statusCode }: IncomingMessage) => {
        if (statusCode !== 200) reject(new Error(`the proxy answered HTTP ${statusCode}`));
      })
      .on("error", reject)
      .end(body);
  });
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new ProviderError("refused", `${url.host} sent a reply that is too large.`);
  }
  const { location, "retry-after": retryAfter } = response.headers;
  return {
    status: response.statusCode ?? 0,
    location,
    retryAfter,
    text: new TextDecoder().decode(Buffer.concat(chunks)),
  };
}

/** Tunnels through `HTTPS_PROXY`. Plain http is for servers nearby, and would show the proxy the key, so it goes direct. */
export function proxyAgent(url: URL, signal: AbortSignal): Agent | undefined {
  const proxy = url.protocol === "https:" && !isLoopback(url) ? getProxyForUrl(url.href) : "";
  if (!/^https?:/i.test(proxy)) return undefined;
  // A request's own signal does not reach a tunnel that is still being opened.
  return new HttpsProxyAgent(proxy, { signal });
}
