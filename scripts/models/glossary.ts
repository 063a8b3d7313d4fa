import { onnx } from "onnx-proto";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { stemmer } from "stemmer";
import { LOG_FATAL_ONLY } from "../../src/embedding/local/graph";
import { TOKEN_STATES } from "../../src/embedding/local/layout";
import { meanVector, unitVector } from "../../src/embedding/vectors";
import { GraphWriter } from "./graph";
import { matrixOf } from "./matrix";
import { quickProduct } from "./products";

/** A second and a third word catch synonyms. More add noise. */
const WORDS_FOR_A_TOKEN = 3;
/** How the multilingual vocabulary spells the space before a word. */
const WHOLE_WORD = /^Ġ([a-z]{3,})$/;

export interface GlossarySource {
  /** From token ids to the tokens' states. */
  encoder: onnx.IModelProto;
  /** The ids that open and close a text. */
  marks: [number, number];
  vocabulary: Record<string, number>;
  /** An English model's vocabulary, which tells the English words among those. */
  english: Record<string, number>;
}

/** English words, and a graph that finds the nearest of them to each token of a text in any language. */
export async function makeGlossary(source: GlossarySource): Promise<{ words: string[]; graph: onnx.IModelProto }> {
  const entries = englishWords(source);
  const states = await statesAlone(source, [...entries.values()]);
  const mean = meanVector(states);
  const directions = states.map((state) => unitVector(state.map((value, at) => value - (mean[at] ?? 0))));
  const table = matrixOf(directions.length, mean.length, (word, at) => directions[word]?.[at] ?? 0);

  const graph = new GraphWriter();
  const tokens = graph.node("LpNormalization", [graph.node("Sub", [TOKEN_STATES, graph.constant(mean)])]);
  const inputs = [quickProduct(graph, tokens, table), graph.integers(WORDS_FOR_A_TOKEN)];
  const [cosines = "", places = ""] = graph.nodeWithOutputs(2, "TopK", inputs);
  graph.output("cosines", cosines);
  graph.output("places", places, onnx.TensorProto.DataType.INT64);
  return { words: [...entries.keys()], graph: graph.finish(TOKEN_STATES, mean.length) };
}

/** With their ids. Of the words that share a stem only the commonest, which has the lowest id, is kept. */
function englishWords({ vocabulary, english }: GlossarySource): Map<string, number> {
  const byStem = new Map<string, [string, number]>();
  for (const [token, id] of Object.entries(vocabulary).sort((a, b) => a[1] - b[1])) {
    const word = WHOLE_WORD.exec(token)?.[1];
    if (word && Object.hasOwn(english, word) && !byStem.has(stemmer(word))) byStem.set(stemmer(word), [word, id]);
  }
  return new Map(byStem.values());
}

/** Each token's state when it is the whole text. WASM runs wherever the build does. */
async function statesAlone({ encoder, marks }: GlossarySource, ids: number[]): Promise<Float32Array[]> {
  env.wasm.numThreads = 1;
  const bytes = onnx.ModelProto.encode(encoder).finish();
  const session = await InferenceSession.create(bytes, { logSeverityLevel: LOG_FATAL_ONLY });
  const states: Float32Array[] = [];
  for (const id of ids) {
    const text = new Tensor(BigInt64Array.from([marks[0], id, marks[1]], BigInt), [1, 3]);
    const rows = (await session.run({ input_ids: text }))[TOKEN_STATES]?.data as Float32Array;
    states.push(rows.slice(rows.length / 3, (2 * rows.length) / 3));
  }
  await session.release();
  return states;
}
