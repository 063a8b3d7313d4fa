import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { expandPath, type Host } from "../../base/host";
import { parseObject } from "../../base/json";
import { readIfPresent } from "../../base/read-file";
import type { Embedder } from "../embedder";
import { BUNDLED_FILES, type Manifest, modelFolder, weightsFile } from "./layout";
import type { Pooling } from "./vector";

/** A model's files and how to read its output. Finding one loads nothing. */
export interface Model extends Pick<Embedder, "key" | "family" | "noSkill"> {
  /** The name that messages use. */
  name: string;
  folder: string;
  graph: string;
  pooling: Pooling;
  /** Some models were trained with words such as "query: " before each text. */
  prefixes?: { request?: string; skill?: string };
  notice?: string;
}

type Bundled = Exclude<Embedder["family"], "other">;

/** The small graphs come first, as they start sooner. */
const OWN_GRAPHS = ["onnx/model_quantized.onnx", "onnx/model_int8.onnx", "onnx/model.onnx", "model.onnx"];
const OWN_POOLING = "1_Pooling/config.json";
const OWN_PROMPTS = "config_sentence_transformers.json";

export function findModel(host: Host, setting: string): Model {
  if (!isBundled(setting)) return ownModel(expandPath(host, setting));
  if (setting === "minilm" || existsSync(modelFolder(host.installDir, setting))) return bundledModel(host, setting);
  const notice = "This build has no multilingual model, so MiniLM stands in, for English only.";
  return { ...bundledModel(host, "minilm"), notice };
}

export function isBundled(setting: string): setting is Bundled {
  return setting === "multilingual" || setting === "minilm";
}

/** `fallback` stands in for a file that is optional. */
export function readModelJson<T>(folder: string, file: string, fallback?: T): T {
  const path = join(folder, file);
  const text = readIfPresent(path);
  if (text !== undefined) return parseObject(path, text) as T;
  if (fallback) return fallback;
  throw new Error(`${path} is missing.`);
}

function bundledModel(host: Host, name: Bundled): Model {
  const folder = modelFolder(host.installDir, name);
  const { key, pooling, noSkill: head } = readModelJson<Manifest>(folder, BUNDLED_FILES.manifest);
  const noSkill = head && { vector: Float32Array.from(head.vector), bias: head.bias };
  return { key, pooling, noSkill, name, family: name, folder, graph: join(folder, BUNDLED_FILES.graph) };
}

function ownModel(folder: string): Model {
  if (!existsSync(folder)) {
    throw new Error(`there is no folder ${folder}. Set "embedder" to multilingual, minilm, off or a model folder.`);
  }
  const graph = OWN_GRAPHS.find((file) => existsSync(join(folder, file)));
  if (!graph) throw new Error(`${folder} holds none of ${OWN_GRAPHS.join(", ")}.`);
  const files = [graph, weightsFile(graph), "tokenizer.json", "tokenizer_config.json", OWN_POOLING, OWN_PROMPTS];
  const stamps = files.map((file) => {
    const stats = statSync(join(folder, file), { throwIfNoEntry: false });
    return stats ? `${stats.size}@${stats.mtimeMs}` : "none";
  });
  const key = ["folder", realpathSync(folder), ...stamps].join(" ");
  const { prompts } = readModelJson<{ prompts?: Record<string, string> }>(folder, OWN_PROMPTS, {});
  const prefixes = { request: prompts?.query, skill: prompts?.document ?? prompts?.passage };
  return {
    key,
    family: "other",
    name: folder,
    folder,
    graph: join(folder, graph),
    pooling: ownPooling(folder),
    prefixes,
  };
}

/** Sentence Transformers keeps this beside the model. Without it, the mean is the custom. */
function ownPooling(folder: string): Pooling {
  const config = readModelJson<Record<string, unknown>>(folder, OWN_POOLING, {});
  if (config.pooling_mode_cls_token || config.pooling_mode === "cls") return "first";
  return config.pooling_mode_lasttoken || config.pooling_mode === "lasttoken" ? "last" : "mean";
}
