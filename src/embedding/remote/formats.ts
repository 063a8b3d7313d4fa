import { isObject, type JsonObject } from "../../base/json";
import type { Provider } from "./provider";

export type Role = "query" | "document";

/** One call: where it goes, what it carries, and how to read the unchecked answer. */
interface Call<Answer> {
  path: string;
  body: object;
  read(reply: JsonObject): Answer;
}

interface Format {
  embed(provider: Provider, texts: readonly string[], role: Role): Call<unknown[]>;
  complete(model: string, prompt: string): Call<unknown>;
}

/** Thinking counts against this limit, so it is far above the length of a translation. */
const MAX_OUTPUT_TOKENS = 2048;

const gemini: Format = {
  embed({ model, dimensions }, texts, role) {
    const name = geminiName(model);
    // Later models take the task from the text's prefix.
    const takesTask = !model.includes("gemini-embedding-2");
    const requests = texts.map((text) => ({
      model: name,
      content: { parts: [{ text }] },
      taskType: takesTask ? `RETRIEVAL_${role.toUpperCase()}` : undefined,
      outputDimensionality: dimensions,
    }));
    if (role === "query" && requests[0]) {
      return { path: `/${name}:embedContent`, body: requests[0], read: (reply) => [field(reply.embedding, "values")] };
    }
    return {
      path: `/${name}:batchEmbedContents`,
      body: { requests },
      read: (reply) => list(reply.embeddings).map((embedding) => field(embedding, "values")),
    };
  },
  complete: (model, prompt) => ({
    path: `/${geminiName(model)}:generateContent`,
    body: { contents: [{ parts: [{ text: prompt }] }], generationConfig: { maxOutputTokens: MAX_OUTPUT_TOKENS } },
    read: (reply) =>
      list(field(field(list(reply.candidates)[0], "content"), "parts"))
        .map((part) => (field(part, "thought") ? undefined : field(part, "text")))
        .filter((text) => typeof text === "string")
        .join(""),
  }),
};

const openai: Format = {
  embed: ({ model, dimensions }, input) => ({
    path: "/embeddings",
    body: { model, input, dimensions },
    read(reply) {
      const items = list(reply.data);
      const indexes = items.map((item) => field(item, "index") ?? undefined);
      // Some servers leave out every index, and some only the one that is 0.
      const byPosition = indexes.every((index) => index === undefined);
      const placed = new Map(items.map((item, at) => [byPosition ? at : (indexes[at] ?? 0), item]));
      return items.map((_, at) => field(placed.get(at), "embedding"));
    },
  }),
  complete: (model, prompt) => ({
    path: "/chat/completions",
    body: { model, messages: [{ role: "user", content: prompt }] },
    read: (reply) => field(field(list(reply.choices)[0], "message"), "content"),
  }),
};

export const FORMATS = { gemini, openai };

function geminiName(model: string): string {
  return `models/${encodeURIComponent(model.replace(/^models\//, ""))}`;
}

function field(value: unknown, name: string): unknown {
  return isObject(value) ? value[name] : undefined;
}

function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
