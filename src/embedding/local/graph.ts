import type { InferenceSession } from "onnxruntime-node";
import type { Model } from "./model";

/** A loaded ONNX graph, on either the native or the WASM build of ONNX Runtime. */
export interface Graph {
  inputs: readonly string[];
  outputs: readonly string[];
  run(feeds: Record<string, TensorData>, outputs: readonly string[]): Promise<Record<string, TensorData>>;
}

export interface TensorData {
  type: string;
  data: unknown;
  dims: readonly number[];
}

/** How many texts a graph is loaded for. For many it loads more slowly, and runs faster. */
export type Workload = "few" | "many";

/** Failures reach us as exceptions, so the runtime need not print them too. */
export const LOG_FATAL_ONLY = 4;

/** Threads that spin for long as they wait double the CPU time on a busy machine, and gain nothing on an idle one. */
const BRIEF_SPINNING = { force_spinning_stop: "1", intra_op: { spin_duration_us: "50" } };

export function sessionOptions(model: Model, workload: Workload): InferenceSession.SessionOptions {
  const bundled = model.family !== "other";
  return {
    logSeverityLevel: LOG_FATAL_ONLY,
    // Plans are kept for each input length, and few lengths come twice.
    enableMemPattern: false,
    // Optimising and repacking would take half of a query's time. Only repacking speeds a bundled graph, by a tenth.
    graphOptimizationLevel: bundled ? "disabled" : "all",
    extra: { session: { disable_prepacking: bundled && workload === "few" ? "1" : "0", ...BRIEF_SPINNING } },
  };
}
