import { MAX_TOKENS } from "../../src/embedding/local/layout";
import { GraphWriter } from "./graph";
import { type Matrix, quantize } from "./weights";

interface Config {
  hidden_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  norm_eps: number;
  global_attn_every_n_layers: number;
  global_rope_theta: number;
  local_rope_theta: number;
  local_attention: number;
}

/** Writes a ModernBERT encoder as an ONNX graph from token ids to the state of the first token. */
export function modernBert(config: Config, tensor: (name: string) => Matrix) {
  const graph = new GraphWriter();
  const width = config.hidden_size;
  const heads = config.num_attention_heads;
  const [zero, one] = [graph.integers(0), graph.integers(1)];
  const firstToken = (states: string) => graph.node("Slice", [states, zero, one, one]);

  function norm(states: string, name: string) {
    const gain = graph.constant(tensor(`${name}.weight`).values);
    return graph.node("LayerNormalization", [states, gain], { epsilon: { float: config.norm_eps } });
  }

  function linear(states: string, name: string) {
    const { rows, columns, values } = tensor(`${name}.weight`);
    const { codes, scales } = quantize(values, 8, 128);
    const inputs = [states, graph.constant(codes, [rows, columns / 128, 128]), graph.constant(scales)];
    const attributes = { K: columns, N: rows, bits: 8, block_size: 128, accuracy_level: 4 };
    return graph.node("com.microsoft.MatMulNBits", inputs, attributes);
  }

  const table = tensor("embeddings.tok_embeddings.weight");
  const { codes, scales } = quantize(table.values, 4, 32);
  const words = graph.node(
    "com.microsoft.GatherBlockQuantized",
    [graph.constant(codes, [table.rows, width / 2]), "input_ids", graph.constant(scales, [table.rows, width / 32])],
    { bits: 4, block_size: 32 },
  );

  const globalTurns = rotaryTables(graph, config.global_rope_theta, width / heads);
  const localTurns = rotaryTables(graph, config.local_rope_theta, width / heads);
  const window = windowBias(graph, config.local_attention / 2);
  const halves = graph.integers(2 * width, width);

  let states = norm(words, "embeddings.norm");
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `layers.${layer}`;
    const isGlobal = layer % config.global_attn_every_n_layers === 0;
    const mixed = linear(layer === 0 ? states : norm(states, `${name}.attn_norm`), `${name}.attn.Wqkv`);
    const [plain = "", values = ""] = graph.nodeWithOutputs(2, "Split", [mixed, halves], { axis: 2 });
    const turned = graph.node("com.microsoft.RotaryEmbedding", [plain, zero, ...(isGlobal ? globalTurns : localTurns)]);
    const queriesAndKeys = graph.nodeWithOutputs(2, "Split", [turned], { axis: 2 });
    const inputs = [...queriesAndKeys, values, ...(isGlobal ? [] : ["", "", window])];
    let attended = graph.node("com.microsoft.MultiHeadAttention", inputs, { num_heads: heads });
    if (layer === config.num_hidden_layers - 1) [states, attended] = [firstToken(states), firstToken(attended)];
    states = graph.node("Add", [states, linear(attended, `${name}.attn.Wo`)]);

    const wide = linear(norm(states, `${name}.mlp_norm`), `${name}.mlp.Wi`);
    const [gate = "", gated = ""] = graph.nodeWithOutputs(2, "Split", [wide], { axis: 2 });
    const silu = graph.node("com.microsoft.QuickGelu", [gate], { alpha: { float: 1 } });
    states = graph.node("Add", [states, linear(graph.node("Mul", [silu, gated]), `${name}.mlp.Wo`)]);
  }
  return graph.finish("input_ids", norm(states, "final_norm"));
}

function rotaryTables(graph: GraphWriter, theta: number, headWidth: number): string[] {
  const pairs = headWidth / 2;
  const angles = Array.from(
    { length: MAX_TOKENS * pairs },
    (_, at) => Math.floor(at / pairs) / theta ** ((at % pairs) / pairs),
  );
  return [Math.cos, Math.sin].map((wave) => graph.constant(Float32Array.from(angles, wave), [MAX_TOKENS, pairs]));
}

/** Hides from each token those further than `reach` away. */
function windowBias(graph: GraphWriter, reach: number): string {
  const bias = Float32Array.from({ length: MAX_TOKENS ** 2 }, (_, at) =>
    Math.abs(Math.floor(at / MAX_TOKENS) - (at % MAX_TOKENS)) > reach ? -1e9 : 0,
  );
  const tokens = graph.node("Shape", ["input_ids"], { start: 1 });
  const ends = graph.node("Concat", [tokens, tokens], { axis: 0 });
  const whole = graph.constant(bias, [1, 1, MAX_TOKENS, MAX_TOKENS]);
  return graph.node("Slice", [whole, graph.integers(0, 0), ends, graph.integers(2, 3)]);
}
