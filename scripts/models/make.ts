import { onnx } from "onnx-proto";
import { BUNDLED_FILES, MAX_TOKENS, type Manifest } from "../../src/embedding/local/layout";
import { packVocabulary } from "../../src/embedding/local/vocabulary";
import { type Files, sha256 } from "../cache";
import { download } from "./download";
import { modernBert } from "./modernbert";
import { readSafetensors } from "./safetensors";
import type { ModelSource } from "./sources";

const MAX_INLINE_BYTES = 16_000;
const ALIGNMENT = 64;

interface TokenizerFile {
  added_tokens: { id: number; content: string }[];
  model: { vocab: Record<string, number>; unk_token: string | null };
}

/** The files of one bundled model. Its key follows what decides its vectors, so an upgrade keeps a user's index. */
export async function makeModel(source: ModelSource): Promise<Files> {
  const graph = graphFiles(await onnxModel(source));
  const tokenizer = tokenizerFiles(JSON.parse(String(await download(source, "tokenizer.json"))));
  const hash = sha256(...Object.values(graph), `${source.files["tokenizer.json"]} ${MAX_TOKENS} ${source.pooling}`);
  const manifest: Manifest = { key: `${source.name}-${hash.slice(0, 12)}`, pooling: source.pooling };
  return { ...graph, ...tokenizer, [BUNDLED_FILES.manifest]: JSON.stringify(manifest) };
}

async function onnxModel(source: ModelSource): Promise<onnx.IModelProto> {
  if (source.name === "minilm") return onnx.ModelProto.decode(await download(source, "onnx/model_quantized.onnx"));
  const config = JSON.parse(String(await download(source, "config.json")));
  const weights = readSafetensors(await download(source, "model.safetensors"));
  console.error(`Making the ONNX graph of ${source.repository}`);
  return modernBert(config, weights);
}

/** Moves the large tensors to a file of their own, which the runtime maps into memory and reads only where it must. */
function graphFiles(model: onnx.IModelProto): Files {
  const parts: Uint8Array[] = [];
  let offset = 0;
  for (const tensor of model.graph?.initializer ?? []) {
    const bytes = tensor.rawData;
    if (!bytes || bytes.length <= MAX_INLINE_BYTES) continue;
    const place = { location: BUNDLED_FILES.weights, offset, length: bytes.length };
    tensor.rawData = null;
    tensor.dataLocation = onnx.TensorProto.DataLocation.EXTERNAL;
    tensor.externalData = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
    const padding = new Uint8Array(-bytes.length & (ALIGNMENT - 1));
    parts.push(bytes, padding);
    offset += bytes.length + padding.length;
  }
  return {
    [BUNDLED_FILES.graph]: onnx.ModelProto.encode(model).finish(),
    [BUNDLED_FILES.weights]: Buffer.concat(parts),
  };
}

/** Moves the large tables to a file that can be searched. Marks such as `[SEP]` in a user's text stay plain text. */
function tokenizerFiles(tokenizer: TokenizerFile): Files {
  const { vocab, unk_token } = tokenizer.model;
  const marks = Object.fromEntries(tokenizer.added_tokens.map(({ content, id }) => [content, id]));
  const model = { ...tokenizer.model, vocab: unk_token ? { [unk_token]: vocab[unk_token] } : {}, merges: [] };
  return {
    "tokenizer.json": JSON.stringify({ ...tokenizer, model, added_tokens: [], decoder: null }),
    [BUNDLED_FILES.vocabulary]: packVocabulary({ ...vocab, ...marks }),
  };
}
