import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../base/host";
import type { NearWord } from "../embedder";
import type { TensorData } from "./graph";
import { BUNDLED_FILES, TOKEN_STATES } from "./layout";
import type { Model } from "./model";
import { openSession } from "./session";

export type Glossary = (tokens: TensorData) => Promise<NearWord[][]>;

/** Returns a function from the states of a text's tokens to the English words that are nearest to each. */
export async function openGlossary(host: Host, model: Model): Promise<Glossary> {
  const { graph } = await openSession(host, { ...model, graph: join(model.folder, BUNDLED_FILES.glossary) }, "few");
  const words = readFileSync(join(model.folder, BUNDLED_FILES.glossaryWords), "utf8").split("\n");
  return async (tokens) => {
    const { cosines, places } = await graph.run({ [TOKEN_STATES]: tokens }, graph.outputs);
    const [, count = 0, each = 0] = places?.dims ?? [];
    const near = Array.from(places?.data as BigInt64Array, (place, at) => ({
      word: words[Number(place)] ?? "",
      cosine: (cosines?.data as Float32Array | undefined)?.[at] ?? 0,
    }));
    // The first and the last token are the model's own marks.
    return Array.from({ length: count }, (_, token) => near.slice(token * each, (token + 1) * each)).slice(1, -1);
  };
}
