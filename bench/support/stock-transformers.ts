import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder } from "../../scripts/cache";
import { download } from "../../scripts/models/download";
import { MINILM } from "../../scripts/models/sources";

const VERSION = "4.3.2";
const SCRIPT = `import { env, pipeline } from "@huggingface/transformers";
env.allowRemoteModels = false;
const embed = await pipeline("feature-extraction", process.argv[2], { dtype: "q8", subfolder: "" });
await embed(process.argv[3], { pooling: "mean", normalize: true });
`;

/** Installs Transformers.js as it comes, and gives Node's arguments for embedding one request with MiniLM. */
export async function stockTransformers(): Promise<(request: string) => string[]> {
  const folder = await cachedFolder(`transformers-${VERSION}`, async () => ({
    "package.json": JSON.stringify({ private: true, dependencies: { "@huggingface/transformers": VERSION } }),
    "embed.mjs": SCRIPT,
    "model_quantized.onnx": await download(MINILM, "onnx/model_quantized.onnx"),
    "tokenizer.json": await download(MINILM, "tokenizer.json"),
    "tokenizer_config.json": JSON.stringify({ tokenizer_class: "BertTokenizer", model_max_length: 512 }),
    "config.json": JSON.stringify({ model_type: "bert" }),
  }));
  if (!existsSync(join(folder, "node_modules")))
    execSync("npm install --ignore-scripts", { cwd: folder, stdio: "ignore" });
  return (request) => [join(folder, "embed.mjs"), folder, request];
}
