import { UserError } from "../../base/errors";

/** What we know about one kind of endpoint. Everything here is a default that the config can override. */
export interface Service {
  title: string;
  /** The usual address. */
  endpoint: string;
  format: "gemini" | "openai";
  /** Embedding models, the default first. */
  models: [string, ...string[]];
  translationModel?: string;
  /** Only the services that require a key have this. */
  keyName?: string;
  batchSize: number;
}

const GEMINI: Service = {
  title: "Gemini",
  endpoint: "https://generativelanguage.googleapis.com/v1beta",
  format: "gemini",
  models: ["gemini-embedding-001", "gemini-embedding-2"],
  translationModel: "gemini-3.5-flash-lite",
  keyName: "GEMINI_API_KEY",
  // The limit is 100, but so is a free key's quota for a minute: a full batch would fail after any other request.
  batchSize: 50,
};

const OPENAI: Service = {
  title: "OpenAI",
  endpoint: "https://api.openai.com/v1",
  format: "openai",
  models: ["text-embedding-3-small", "text-embedding-3-large"],
  translationModel: "gpt-6-luna",
  keyName: "OPENAI_API_KEY",
  // This many of our longest texts stay below the 300,000 tokens of one request.
  batchSize: 128,
};

// On a laptop's processor a small batch finishes, and is kept, within a query's deadline.
const OLLAMA: Service = {
  title: "Ollama",
  endpoint: "http://localhost:11434/v1",
  format: "openai",
  models: ["nomic-embed-text"],
  batchSize: 16,
};

const LM_STUDIO: Service = {
  ...OLLAMA,
  title: "LM Studio",
  endpoint: "http://localhost:1234/v1",
  models: ["text-embedding-nomic-embed-text-v1.5"],
};

const COMPATIBLE: Service = {
  title: "vLLM, or any OpenAI-compatible server",
  endpoint: "http://localhost:8000/v1",
  format: "openai",
  models: ["text-embedding-3-small"],
  batchSize: 50,
};

const GEMINI_COMPATIBLE: Service = { ...GEMINI, format: "openai" };

export const SERVICES = [GEMINI, OPENAI, OLLAMA, LM_STUDIO, COMPATIBLE];

export function serviceAt(endpoint: string): Service {
  // The host may be anywhere in the address, as in the Go tool, because gateways put it in their path.
  if (endpoint.includes("generativelanguage.googleapis.com")) {
    return endpoint.endsWith("/openai") ? GEMINI_COMPATIBLE : GEMINI;
  }
  if (!URL.canParse(endpoint)) return COMPATIBLE;
  const { hostname, port } = new URL(endpoint);
  if (hostname === "api.openai.com") return OPENAI;
  return [OLLAMA, LM_STUDIO].find((service) => new URL(service.endpoint).port === port) ?? COMPATIBLE;
}

/** The Go tool stores Gemini's model whatever the endpoint. Only an unknown gateway might really serve it. */
export function modelFor(service: Service, stored: string | undefined): string {
  const misplaced = stored === GEMINI.models[0] && service !== COMPATIBLE;
  return !stored || misplaced ? service.models[0] : stored;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
}

/** The message never repeats the address, which may be wrong because it holds a secret. */
export function checkEndpoint(endpoint: string): URL {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new UserError(`The endpoint must be an http or https address, such as ${OLLAMA.endpoint}.`);
  }
  if (url.username || url.password || /[?#]/.test(endpoint)) {
    throw new UserError('The endpoint must hold no password, "?" or "#". Store a key with `skrt provider setup`.');
  }
  return url;
}
