import { BUNDLED_FILES, MAX_TOKENS, type Manifest } from "../../src/embedding/local/layout";
import { packVocabulary } from "../../src/embedding/local/vocabulary";
import { type Files, sha256 } from "./cache";
import { download } from "./download";
import { modernBert } from "./modernbert";
import type { ModelSource } from "./sources";
import { readSafetensors } from "./weights";

interface TokenizerFile {
  added_tokens: { id: number; content: string }[];
  model: { vocab: Record<string, number>; unk_token: string | null };
}

/** The files of one bundled model. Its key follows what decides its vectors, so an upgrade keeps a user's index. */
export async function makeModel(source: ModelSource): Promise<Files> {
  const graph = await graphFiles(source);
  const tokenizer = tokenizerFiles(JSON.parse(String(await download(source, "tokenizer.json"))));
  const hash = sha256(...Object.values(graph), `${source.files["tokenizer.json"]} ${MAX_TOKENS} ${source.pooling}`);
  const manifest: Manifest = { key: `${source.name}-${hash.slice(0, 12)}`, pooling: source.pooling };
  return { ...graph, ...tokenizer, [BUNDLED_FILES.manifest]: JSON.stringify(manifest) };
}

async function graphFiles(source: ModelSource): Promise<Files> {
  if (source.name === "minilm") return { [BUNDLED_FILES.graph]: await download(source, "onnx/model_quantized.onnx") };
  const config = JSON.parse(String(await download(source, "config.json")));
  const tensors = readSafetensors(await download(source, "model.safetensors"));
  console.error(`Making the ONNX graph of ${source.repository}`);
  const { graph, weights } = modernBert(config, tensors);
  return { [BUNDLED_FILES.graph]: graph, [BUNDLED_FILES.weights]: weights };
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
