import { realpathSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, toNamespacedPath } from "node:path";
import type { InferenceSession } from "onnxruntime-node";
import type { Graph, Workload } from "./graph";
import { LOG_FATAL_ONLY, sessionOptions } from "./graph";
import type { Model } from "./model";

/**
 * The addon of onnxruntime-node, whose version is pinned. Its JavaScript wrapper would cost every query several
 * milliseconds, and would not start to load a graph until the caller's own work had finished.
 */
export interface Binding {
  initOrtOnce(logLevel: number, tensor: typeof Tensor, isMainThread: boolean): void;
  InferenceSession: new () => {
    loadModel(path: string, options: InferenceSession.SessionOptions): Promise<void>;
    inputMetadata: { name: string }[];
    outputMetadata: { name: string }[];
    run(feeds: Record<string, Tensor>, fetches: Record<string, null>, options: object): Record<string, Tensor>;
  };
}

/** More threads than this add little, and take the machine from its user. */
const MAX_THREADS = 4;

/** Bindings are kept by real path, because starting one addon twice aborts the process. */
const bindings = new Map<string, Binding>();

export function loadBinding(folder: string): Binding {
  const path = realpathSync.native(join(folder, "onnxruntime_binding.node"));
  const loaded = bindings.get(path);
  if (loaded) return loaded;
  // Without this, official builds report to Microsoft. They read it from the real environment as they start.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const addon = { exports: {} as Binding };
  process.dlopen(addon, toNamespacedPath(path));
  addon.exports.initOrtOnce(LOG_FATAL_ONLY, Tensor, true);
  bindings.set(path, addon.exports);
  return addon.exports;
}

export async function nativeGraph(binding: Binding, model: Model, workload: Workload): Promise<Graph> {
  const session = new binding.InferenceSession();
  await session.loadModel(model.graph, {
    ...sessionOptions(model, workload),
    intraOpNumThreads: workload === "many" ? Math.min(availableParallelism(), MAX_THREADS) : 1,
    // No graph of ours calls this. Only with it does the addon load on another thread.
    epContextDataRead: { callback: () => new Uint8Array(), maxDataSize: 1 },
  });
  return {
    inputs: session.inputMetadata.map(({ name }) => name),
    outputs: session.outputMetadata.map(({ name }) => name),
    async run(feeds, outputs) {
      const tensors = Object.entries(feeds).map(([name, { type, data, dims }]) => [name, new Tensor(type, data, dims)]);
      return session.run(Object.fromEntries(tensors), Object.fromEntries(outputs.map((name) => [name, null])), {});
    },
  };
}

class Tensor {
  readonly location = "cpu";
  constructor(
    readonly type: string,
    readonly data: unknown,
    readonly dims: readonly number[],
  ) {}
}
