import type { Host } from "../../src/base/host";
import { type Purpose, parseRequest } from "../../src/ranking/parse";
import { retrieve } from "../../src/ranking/retrieve";
import { type ModelFamily, understands } from "../../src/ranking/similarity";
import { runModel } from "../../src/search/semantic";
import { cachedModel, dot } from "./embeddings";
import type { Example } from "./fitting";
import type { Trial } from "./trials";

/** Retrieves each trial's candidates as the product would. `other` is fitted on MiniLM, with nothing known of it. */
export async function makeExamples(
  host: Host,
  trials: readonly Trial[],
  family: ModelFamily | "keywords",
  purpose: Purpose,
): Promise<Example[]> {
  const examples: Example[] = [];
  const names = { keywords: [undefined], multilingual: [family], minilm: [family], other: ["minilm", "multilingual"] }[
    family
  ];
  for (const name of names) {
    const cached = name === undefined ? undefined : await cachedModel(host, name);
    const embedder = cached && family === "other" ? { family, embedRequest: cached.embedRequest } : cached;
    for (const trial of trials) {
      const { installation } = trial;
      const request = parseRequest(installation.index, trial.text, purpose);
      const isUnderstood = cached && understands(cached.family, request);
      // The tuned model is better at real prompts than an unknown one would be, so it stands in only for other languages.
      if (family === "other" && (name === "minilm") !== (trial.lang === "en")) continue;
      const vectors = cached ? await cached.embedSkills(installation.passages) : [];
      const cosinesTo = (vector: Float32Array) => Float32Array.from(vectors, (skill) => dot(vector, skill));
      const model = embedder && isUnderstood && request.text ? await runModel(embedder, request, cosinesTo) : undefined;
      examples.push({ ...trial, retrieval: retrieve(installation, request, { model }) });
    }
    cached?.save();
  }
  return examples;
}
