import type { Pooling } from "../../src/embedding/local/vector";

/** A bundled model as its publisher keeps it on the Hugging Face Hub. */
export interface ModelSource {
  name: "minilm" | "multilingual";
  repository: string;
  revision: string;
  /** Each file's SHA-256. */
  files: Record<string, string>;
  pooling: Pooling;
  /** Our own update to the weights, which `training/` writes. */
  tuning?: string;
}

export const MINILM: ModelSource = {
  name: "minilm",
  repository: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  files: {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  },
  pooling: "mean",
};

export const MULTILINGUAL: ModelSource = {
  name: "multilingual",
  repository: "ibm-granite/granite-embedding-97m-multilingual-r2",
  revision: "d0638e6c9b1f30388df3fd3187951b547c422883",
  files: {
    "model.safetensors": "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
    "config.json": "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc",
    "tokenizer.json": "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f",
  },
  pooling: "first",
  tuning: "training/update.safetensors",
};
