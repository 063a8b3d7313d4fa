import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Ort from "onnxruntime-web";
import type { Model } from "./model";
import type { Graph } from "./session";
import { sessionOptions } from "./session-options";

export async function wasmGraph(folder: string, model: Model): Promise<Graph> {
  const entry = join(folder, "ort.cjs");
  const ort: typeof Ort = createRequire(entry)(entry);
  ort.env.logLevel = "fatal";
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmPaths = `${pathToFileURL(folder)}/`;
  const weights = `${model.graph}_data`;
  const session = await ort.InferenceSession.create(readFileSync(model.graph), {
    ...sessionOptions(model),
    externalData: existsSync(weights) ? [{ path: basename(weights), data: readFileSync(weights) }] : [],
  });
  return {
    inputs: session.inputNames,
    outputs: session.outputNames,
    async run(feeds, output) {
      const tensors = Object.entries(feeds).map(([name, data]) => [name, new ort.Tensor(data, [1, data.length])]);
      return (await session.run(Object.fromEntries(tensors), [output]))[output] as Ort.Tensor;
    },
  };
}
