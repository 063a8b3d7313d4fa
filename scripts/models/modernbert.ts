import { MAX_TOKENS, TOKEN_STATES } from "../../src/embedding/local/layout";
import { GraphWriter } from "./graph";
import { center, identity, type Matrix, matrixOf, rotate, scaleColumns, transpose } from "./matrix";
import { exactProduct, quickProduct } from "./products";
import { quantizeBlocks } from "./quantize";
import type { Weights } from "./safetensors";

// Products of 8-bit numbers are twice as quick as the alternatives, and use the weights as they lie on disk. But they
// round all of a text's activations by one scale, and in this model a few huge ones would drown the rest. Three changes
// even them out, none of which alters the exact result:
// - The tokens' states are kept centred and rotated. The weights that read and write them make up for it.
// - The MLP's wide activations are rotated as the graph runs, in short runs, since that does cost time.
// - Each token's wide activations are brought to one size before their product, and scaled back after it.

const STATE_ROTATION = 128;
const WIDE_ROTATION = 16;
const WORD_BLOCK = 32;
/** After this many layers a word and its translation are most alike. Earlier, spelling counts; later, the whole text. */
const WORD_MEANING_LAYERS = 6;

interface Config {
  hidden_size: number;
  intermediate_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  norm_eps: number;
  global_attn_every_n_layers: number;
  global_rope_theta: number;
  local_rope_theta: number;
  local_attention: number;
}

/**
 * Writes a ModernBERT encoder as an ONNX graph from token ids to the text's vector and its tokens' states. `firstHalf`
 * stops at the latter.
 */
export function modernBert(config: Config, weights: Weights) {
  const graph = new GraphWriter();
  const { hidden_size: width, intermediate_size: wideWidth, num_attention_heads: heads } = config;
  const epsilon = { float: config.norm_eps };
  const [zero, one] = [graph.integers(0), graph.integers(1)];
  const noGain = graph.constant(new Float32Array(width).fill(1));

  /** For weights that take normed states. They absorb the norm's gain. */
  const reading = (matrix: Matrix, norm: string) =>
    rotate(scaleColumns(matrix, weights.get(norm).values), STATE_ROTATION);
  /** For weights whose output is added to the states. */
  const writing = (matrix: Matrix) => transpose(rotate(center(transpose(matrix)), STATE_ROTATION));

  /** Returns the new states, both plain and normalised. On centred states, an RMS norm is a layer norm. */
  function addAndNorm(states: string, change: string): [string, string] {
    const operator = "com.microsoft.SkipSimplifiedLayerNormalization";
    const [normed = "", , , sum = ""] = graph.nodeWithOutputs(4, operator, [states, change, noGain], { epsilon });
    return [sum, normed];
  }

  const globalTurns = rotaryTables(graph, config.global_rope_theta, width / heads);
  const localTurns = rotaryTables(graph, config.local_rope_theta, width / heads);
  const window = windowBias(graph, config.local_attention / 2);
  const valuesApart = graph.integers(2 * width, width);

  function attend(normed: string, layer: number): string {
    const isGlobal = layer % config.global_attn_every_n_layers === 0;
    const norm = layer === 0 ? "embeddings.norm" : `layers.${layer}.attn_norm`;
    const mixed = quickProduct(graph, normed, reading(weights.get(`layers.${layer}.attn.Wqkv`), norm));
    const [plain = "", values = ""] = graph.nodeWithOutputs(2, "Split", [mixed, valuesApart], { axis: 2 });
    const turned = graph.node("com.microsoft.RotaryEmbedding", [plain, zero, ...(isGlobal ? globalTurns : localTurns)]);
    const queriesAndKeys = graph.nodeWithOutputs(2, "Split", [turned], { axis: 2 });
    const inputs = [...queriesAndKeys, values, ...(isGlobal ? [] : ["", "", window])];
    const attended = graph.node("com.microsoft.MultiHeadAttention", inputs, { num_heads: heads });
    return quickProduct(graph, attended, writing(weights.get(`layers.${layer}.attn.Wo`)));
  }

  const [inRuns, inTokens] = [graph.integers(-1, WIDE_ROTATION), graph.integers(1, -1, wideWidth)];
  const wideRotation = graph.constant(rotate(identity(WIDE_ROTATION), WIDE_ROTATION).values, [
    WIDE_ROTATION,
    WIDE_ROTATION,
  ]);
  const noWideGain = graph.constant(new Float32Array(wideWidth).fill(1));

  function feedForward(normed: string, layer: number): string {
    const both = quickProduct(
      graph,
      normed,
      reading(weights.get(`layers.${layer}.mlp.Wi`), `layers.${layer}.mlp_norm`),
    );
    const [gate = "", gated = ""] = graph.nodeWithOutputs(2, "Split", [both], { axis: 2 });
    const silu = graph.node("com.microsoft.QuickGelu", [gate], { alpha: { float: 1 } });
    const runs = graph.node("Reshape", [graph.node("Mul", [silu, gated]), inRuns]);
    const wide = graph.node("Reshape", [graph.node("MatMul", [runs, wideRotation]), inTokens]);
    const [even = "", factor = ""] = graph.nodeWithOutputs(2, "SimplifiedLayerNormalization", [wide, noWideGain], {
      epsilon,
    });
    const down = writing(rotate(weights.get(`layers.${layer}.mlp.Wo`), WIDE_ROTATION));
    return graph.node("Div", [quickProduct(graph, even, down), factor]);
  }

  const words = lookUpWords(graph, rotate(center(weights.get("embeddings.tok_embeddings")), STATE_ROTATION));
  let normed = graph.node("SimplifiedLayerNormalization", [words, noGain], { epsilon });
  let states = exactProduct(graph, normed, writing(reading(identity(width), "embeddings.norm")));
  function addLayers(from: number, to: number): void {
    for (let layer = from; layer < to; layer++) {
      [states, normed] = addAndNorm(states, attend(normed, layer));
      if (layer === config.num_hidden_layers - 1) {
        // Nothing reads the other tokens from here on.
        states = graph.node("Slice", [states, zero, one, one]);
        normed = graph.node("Slice", [normed, zero, one, one]);
      }
      [states, normed] = addAndNorm(states, feedForward(normed, layer));
    }
  }

  addLayers(0, WORD_MEANING_LAYERS);
  graph.output(TOKEN_STATES, normed);
  const firstHalf = graph.finish("input_ids");
  addLayers(WORD_MEANING_LAYERS, config.num_hidden_layers);
  graph.output("sentence_embedding", exactProduct(graph, normed, reading(identity(width), "final_norm")));
  return { encoder: graph.finish("input_ids"), firstHalf };
}

function lookUpWords(graph: GraphWriter, { rows, columns, values }: Matrix): string {
  const { codes, scales } = quantizeBlocks(values, WORD_BLOCK);
  const inputs = [
    graph.constant(codes, [rows, columns / 2]),
    "input_ids",
    graph.constant(scales, [rows, columns / WORD_BLOCK]),
  ];
  return graph.node("com.microsoft.GatherBlockQuantized", inputs, { bits: 4, block_size: WORD_BLOCK });
}

function rotaryTables(graph: GraphWriter, theta: number, headWidth: number): string[] {
  const pairs = headWidth / 2;
  return [Math.cos, Math.sin].map((wave) => {
    const { values } = matrixOf(MAX_TOKENS, pairs, (position, pair) => wave(position / theta ** (pair / pairs)));
    return graph.constant(values, [MAX_TOKENS, pairs]);
  });
}

/** Hides from each token those further than `reach` away. */
function windowBias(graph: GraphWriter, reach: number): string {
  const { values } = matrixOf(MAX_TOKENS, MAX_TOKENS, (from, to) => (Math.abs(from - to) > reach ? -1e9 : 0));
  const whole = graph.constant(values, [1, 1, MAX_TOKENS, MAX_TOKENS]);
  const tokens = graph.node("Shape", ["input_ids"], { start: 1 });
  const ends = graph.node("Concat", [tokens, tokens], { axis: 0 });
  return graph.node("Slice", [whole, graph.integers(0, 0), ends, graph.integers(2, 3)]);
}
