import { UserError } from "../../base/errors";
import { isObject } from "../../base/json";

/**
 * `key` means that the key is missing, wrong or not allowed. `rate` and `server` are worth another try, but `quota` is
 * not until tomorrow. After `size`, a smaller request may pass. `unreachable` and `timeout` say nothing about the
 * settings. `refused` is anything else, such as an unknown model or a reply that makes no sense.
 */
type FailureKind = "key" | "rate" | "server" | "quota" | "size" | "unreachable" | "timeout" | "refused";

/** Its message is safe to show: it never holds the key. */
export class ProviderError extends UserError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** How long the server asked us to wait. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export interface Reply {
  status: number;
  retryAfter: string | undefined;
  location: string | undefined;
  text: string;
}

const MAX_QUOTED = 300;
const TOO_BIG =
  /too (long|large|many|big)|exceed|max(imum)?\b|at most|up to|limit|batch size|(larger|longer|more|less) than|context (length|size)/i;

/** Explains a reply that is an error, whichever of the servers' many error shapes it has. */
export function failureOf(reply: Reply, server: string, key: string | undefined, now: number): ProviderError {
  const kind = kindOf(reply);
  const retryAfterMs = kind === "rate" || kind === "server" ? retryDelay(reply, now) : undefined;
  const causes: Partial<Record<FailureKind, string>> = {
    key: key ? "refused the key" : "wants a key",
    rate: `is limiting the rate${retryAfterMs ? ` for ${Math.ceil(retryAfterMs / 1000)} s` : ""}`,
    quota: "says that the quota is used up",
  };
  const quoted = redact(explanationIn(reply.text), key).replace(/\s+/g, " ").trim().slice(0, MAX_QUOTED);
  const message = `${server} ${causes[kind] ?? "answered with an error"} (HTTP ${reply.status}${quoted && `: ${quoted}`}).`;
  return new ProviderError(kind, message, retryAfterMs);
}

/**
 * Servers quote the key back whole, escaped or in part, so any word that shares eight characters with it is removed.
 */
export function redact(text: string, key: string | undefined): string {
  if (!key) return text;
  const stretches = Array.from({ length: key.length - 7 }, (_, start) => key.slice(start, start + 8));
  return text
    .replaceAll(key, "[key]")
    .slice(0, 4 * MAX_QUOTED)
    .replace(/\S+/g, (word) => (stretches.some((stretch) => word.includes(stretch)) ? "[key]" : word));
}

function kindOf({ status, text }: Reply): FailureKind {
  if (status === 401 || status === 403 || text.includes("API_KEY_INVALID")) return "key";
  if (status === 429) return /PerDay|insufficient_quota/.test(text) ? "quota" : "rate";
  if (status === 413 || ([400, 422].includes(status) && TOO_BIG.test(text))) return "size";
  // llama.cpp and Ollama report an over-long input as their own failure.
  if (status === 500 && /input (is too large|length exceeds)/.test(text)) return "size";
  return status >= 500 && status !== 501 ? "server" : "refused";
}

function retryDelay({ retryAfter = "", text }: Reply, now: number): number | undefined {
  const inHeader = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  const inBody = Number(/"retryDelay"\s*:\s*"([\d.]+)s"/.exec(text)?.[1]) * 1000;
  const delays = [inHeader, inBody].filter((delay) => delay > 0);
  return delays.length > 0 ? Math.max(...delays) : undefined;
}

function explanationIn(text: string): string {
  try {
    const body: unknown = [JSON.parse(text)].flat()[0];
    if (!isObject(body)) return "";
    const said = [isObject(body.error) ? body.error.message : body.error, body.message, body.detail];
    return said.find((value) => typeof value === "string") ?? "";
  } catch {
    // A proxy's web page explains nothing in one line.
    return text.trimStart().startsWith("<") ? "" : text;
  }
}
