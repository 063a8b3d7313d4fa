import type { Graph, TensorData } from "./graph";
import { TOKEN_STATES } from "./layout";
import type { States } from "./vector";

/** Runs a text encoder on one text's token ids. `tokens` is there if the graph has that output. */
export async function encode(graph: Graph, ids: number[]): Promise<{ states: States; tokens?: TensorData }> {
  const output = graph.outputs.find((name) => name === "sentence_embedding") ?? graph.outputs[0] ?? "";
  const feeds = graph.inputs.map((name) => [name, { type: "int64", data: inputFor(name, ids), dims: [1, ids.length] }]);
  const wanted = graph.outputs.filter((name) => name === output || name === TOKEN_STATES);
  const { [output]: states, [TOKEN_STATES]: tokens } = await graph.run(Object.fromEntries(feeds), wanted);
  if (!(states?.data instanceof Float32Array)) throw new Error(`its output ${output} is not in 32-bit floats.`);
  return { states: { data: states.data, dims: states.dims }, tokens };
}

function inputFor(name: string, ids: number[]): BigInt64Array {
  switch (name) {
    case "input_ids":
      return BigInt64Array.from(ids, BigInt);
    case "attention_mask":
      return new BigInt64Array(ids.length).fill(1n);
    case "token_type_ids":
      return new BigInt64Array(ids.length);
    case "position_ids":
      return BigInt64Array.from(ids.keys(), BigInt);
    default:
      throw new Error(`it wants the input ${name}, which a text encoder does not take.`);
  }
}
