import { onnx } from "onnx-proto";
import type { NoSkillHead } from "../../src/embedding/embedder";
import {
  BUNDLED_FILES,
  MAX_TOKENS,
  type Manifest,
  TUNED_SKILL_TOKENS,
  weightsFile,
} from "../../src/embedding/local/layout";
import { packVocabulary } from "../../src/embedding/local/vocabulary";
import { type Files, sha256 } from "../cache";
import { download } from "./download";
import { makeGlossary } from "./glossary";
import { modernBert } from "./modernbert";
import { readSafetensors } from "./safetensors";
import { MINILM, type ModelSource } from "./sources";
import { applyTuning } from "./tuning";

const MAX_INLINE_BYTES = 16_000;
const ALIGNMENT = 64;

interface TokenizerFile {
  added_tokens: { id: number; content: string }[];
  model: { vocab: Record<string, number>; unk_token: string | null };
}

interface Encoder {
  graph: onnx.IModelProto;
  noSkill?: NoSkillHead;
}

/** The files of one bundled model. Its key follows what decides its vectors, so an upgrade keeps a user's index. */
export async function makeModel(source: ModelSource): Promise<Files> {
  const { graph, noSkill } = source.tuning ? await tunedEncoder(source, source.tuning) : await publishedEncoder(source);
  const files = graphFiles(BUNDLED_FILES.graph, graph);
  const limits = source.tuning ? [MAX_TOKENS, TUNED_SKILL_TOKENS] : [MAX_TOKENS];
  const hash = sha256(...Object.values(files), `${source.files["tokenizer.json"]} ${limits} ${source.pooling}`);
  const manifest: Manifest = {
    key: `${source.name}-${hash.slice(0, 12)}`,
    pooling: source.pooling,
    noSkill: noSkill && { vector: [...noSkill.vector], bias: noSkill.bias },
  };
  return { ...files, ...tokenizerFiles(await tokenizerOf(source)), [BUNDLED_FILES.manifest]: JSON.stringify(manifest) };
}

/** The glossary reads only the lower layers, which tuning leaves as they were published. */
export async function makeGlossaryFiles(source: ModelSource): Promise<Files> {
  const { config, weights } = await checkpointOf(source);
  console.error(`Making the glossary of ${source.repository}`);
  const { words, graph } = await makeGlossary({
    encoder: modernBert(config, weights).firstHalf,
    marks: [config.cls_token_id, config.sep_token_id],
    vocabulary: (await tokenizerOf(source)).model.vocab,
    english: (await tokenizerOf(MINILM)).model.vocab,
  });
  return { ...graphFiles(BUNDLED_FILES.glossary, graph), [BUNDLED_FILES.glossaryWords]: words.join("\n") };
}

async function tokenizerOf(source: ModelSource): Promise<TokenizerFile> {
  return JSON.parse(String(await download(source, "tokenizer.json")));
}

async function checkpointOf(source: ModelSource) {
  const config = JSON.parse(String(await download(source, "config.json")));
  return { config, weights: readSafetensors(await download(source, "model.safetensors")) };
}

async function publishedEncoder(source: ModelSource): Promise<Encoder> {
  return { graph: onnx.ModelProto.decode(await download(source, "onnx/model_quantized.onnx")) };
}

async function tunedEncoder(source: ModelSource, tuning: string): Promise<Encoder> {
  const { config, weights: published } = await checkpointOf(source);
  console.error(`Making the ONNX graph of ${source.repository}, with ${tuning}`);
  const { weights, noSkill } = applyTuning(published, tuning);
  return { graph: modernBert(config, weights).encoder, noSkill };
}

/** Moves the large tensors to a file of their own, which the runtime maps into memory and reads only where it must. */
function graphFiles(file: string, model: onnx.IModelProto): Files {
  const parts: Uint8Array[] = [];
  let offset = 0;
  for (const tensor of model.graph?.initializer ?? []) {
    const bytes = tensor.rawData;
    if (!bytes || bytes.length <= MAX_INLINE_BYTES) continue;
    const place = { location: weightsFile(file), offset, length: bytes.length };
    tensor.rawData = null;
    tensor.dataLocation = onnx.TensorProto.DataLocation.EXTERNAL;
    tensor.externalData = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
    const padding = new Uint8Array(-bytes.length & (ALIGNMENT - 1));
    parts.push(bytes, padding);
    offset += bytes.length + padding.length;
  }
  return {
    [file]: onnx.ModelProto.encode(model).finish(),
    [weightsFile(file)]: Buffer.concat(parts),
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
