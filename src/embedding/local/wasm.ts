import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Ort from "onnxruntime-web";
import type { Graph } from "./graph";
import { sessionOptions } from "./graph";
import { weightsFile } from "./layout";
import type { Model } from "./model";

export async function wasmGraph(folder: string, model: Model): Promise<Graph> {
  const entry = join(folder, "ort.cjs");
  const ort: typeof Ort = createRequire(entry)(entry);
  ort.env.logLevel = "fatal";
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmPaths = `${pathToFileURL(folder)}/`;
  const weights = weightsFile(model.graph);
  const session = await ort.InferenceSession.create(readFileSync(model.graph), {
    ...sessionOptions(model, "few"),
    externalData: existsSync(weights) ? [{ path: basename(weights), data: readFileSync(weights) }] : [],
  });
  return {
    inputs: session.inputNames,
    outputs: session.outputNames,
    async run(feeds, outputs) {
      const tensors = Object.entries(feeds).map(([name, { type, data, dims }]) => [
        name,
        new ort.Tensor(type as Ort.Tensor.Type, data as Ort.Tensor.DataType, dims),
      ]);
      return session.run(Object.fromEntries(tensors), outputs);
    },
  };
}
