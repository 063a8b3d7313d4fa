import type { Host } from "../../src/base/host";
import { intentOf, type Probes } from "../../src/ranking/intent";
import { type Purpose, parseRequest } from "../../src/ranking/parse";
import { retrieve } from "../../src/ranking/retrieve";
import { type ModelFamily, understands } from "../../src/ranking/similarity";
import { comparer } from "../../src/search/semantic";
import { cachedModel, dot } from "./embeddings";
import type { Example } from "./fitting";
import type { Installation, Trial } from "./trials";

/** Retrieves each trial's candidates as the product would. `probesFor` replaces the committed probes. */
export async function makeExamples(
  host: Host,
  trials: readonly Trial[],
  family: ModelFamily | "keywords",
  purpose: Purpose,
  probesFor?: (trial: Trial) => Probes | undefined,
): Promise<Example[]> {
  const parse = ({ installation, text }: Trial) => parseRequest(installation.index, text, purpose);
  if (family === "keywords")
    return trials.map((trial) => ({ ...trial, retrieval: retrieve(trial.installation, parse(trial), {}) }));

  async function examplesWith(name: string, some: readonly Trial[]): Promise<Example[]> {
    const cached = await cachedModel(host, name);
    const embedder = family === "other" ? { family, embedRequest: cached.embedRequest } : cached;
    const comparers = new Map<Installation, ReturnType<typeof comparer>>();
    for (const installation of new Set(some.map((trial) => trial.installation))) {
      const vectors = await cached.embedSkills(installation.passages);
      comparers.set(
        installation,
        comparer(embedder, {
          cosine: (vector, skill) => dot(vector, vectors[skill] as Float32Array),
          cosines: (vector) => new Float32Array(vectors.map((skill) => dot(vector, skill))),
        }),
      );
    }
    const examples: Example[] = [];
    for (const trial of some) {
      const request = parse(trial);
      const isRead = request.text !== "" && understands(cached.family, request);
      const model = isRead ? await comparers.get(trial.installation)?.(request) : undefined;
      const probes = probesFor?.(trial);
      if (model && probes) model.intent = intentOf(await cached.embedRequest(request.text), probes);
      examples.push({ ...trial, retrieval: retrieve(trial.installation, request, { model }) });
    }
    cached.save();
    return examples;
  }

  if (family !== "other") return examplesWith(family, trials);
  // MiniLM stands in for an unknown model. The tuned one is better than that would be, so it takes only other languages.
  return [
    ...(await examplesWith(
      "minilm",
      trials.filter(({ lang }) => lang === "en"),
    )),
    ...(await examplesWith(
      "multilingual",
      trials.filter(({ lang }) => lang !== "en"),
    )),
  ];
}
