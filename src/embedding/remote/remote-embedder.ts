import type { Embedder } from "../embedder";
import { unitVector } from "../vectors";
import { ProviderError } from "./failure";
import { FORMATS, type Role } from "./formats";
import { post, type RetryPolicy } from "./post";
import type { Provider } from "./provider";

/** A token is at least a byte, so with its prefix this fits Gemini's 2,048 tokens in any language. */
const MAX_TEXT_BYTES = 2000;
/** A server that refuses a text this short is refusing something other than its length. */
const MIN_TEXT_BYTES = 128;

export function remoteEmbedder(provider: Provider, policy: RetryPolicy): Embedder {
  const { endpoint, model, dimensions, documentPrefix } = provider;
  let batchLimit = provider.batchSize;

  async function embedOnce(texts: readonly string[], role: Role): Promise<Float32Array[]> {
    const prefix = role === "query" ? provider.queryPrefix : documentPrefix;
    // No provider takes an empty text.
    const inputs = texts.map((text) => prefix + (text.trim() || "-"));
    const { path, body, read } = FORMATS[provider.format].embed(provider, inputs, role);
    return unitVectors(read(await post(provider, path, body, policy)), texts.length, new URL(endpoint).host);
  }

  /** Limits belong to the model and no server states them, so a request that is too big is tried again smaller. */
  async function embed(texts: readonly string[], role: Role, atOnce = texts.length): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    while (vectors.length < texts.length) {
      const batch = texts.slice(vectors.length, vectors.length + Math.min(atOnce, batchLimit));
      try {
        vectors.push(...(await embedOnce(batch, role)));
      } catch (error) {
        if (!(error instanceof ProviderError && error.kind === "size")) throw error;
        const half = Math.ceil(batch.length / 2);
        if (batch.length > 1) {
          if (!/token|length|context/i.test(error.message)) batchLimit = half;
          vectors.push(...(await embed(batch, role, half)));
          continue;
        }
        const [text = ""] = batch;
        if (Buffer.byteLength(text) <= MIN_TEXT_BYTES) throw error;
        vectors.push(...(await embed([clip(text, Buffer.byteLength(text) >> 1)], role)));
      }
    }
    return vectors;
  }

  return {
    key: JSON.stringify([endpoint, model, dimensions, documentPrefix, MAX_TEXT_BYTES]),
    family: "other",
    batchSize: provider.batchSize,
    embedRequest: async (text) => (await embed([clip(text)], "query"))[0] as Float32Array,
    embedSkills: (texts) =>
      embed(
        texts.map((text) => clip(text)),
        "document",
      ),
  };
}

/** Shortens text to a number of bytes, without splitting a character. */
export function clip(text: string, bytes = MAX_TEXT_BYTES): string {
  const buffer = new Uint8Array(bytes);
  return new TextDecoder().decode(buffer.subarray(0, new TextEncoder().encodeInto(text, buffer).written));
}

function unitVectors(answers: unknown[], expected: number, server: string): Float32Array[] {
  const unusable = (what: string) => new ProviderError("refused", `${server} answered with ${what}.`);
  if (answers.length !== expected) throw unusable(`${answers.length} vectors for ${expected} texts`);
  return answers.map((answer) => {
    if (!Array.isArray(answer) || !answer.every(Number.isFinite)) throw unusable("something other than vectors");
    const values: number[] = answer;
    if (values.length !== (answers[0] as number[]).length) throw unusable("vectors of different sizes");
    const vector = unitVector(values);
    if (!vector) throw unusable("an empty vector");
    return vector;
  });
}
