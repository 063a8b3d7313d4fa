import { existsSync } from "node:fs";
import { messageOf } from "../../store/errors";
import type { Host } from "../../store/host";
import { runtimeFolder } from "./layout";
import type { Model } from "./model";
import { type Binding, loadBinding, nativeGraph } from "./native";

export interface Session {
  runtime: "native" | "wasm";
  notice?: string;
  graph: Graph;
}

/** A loaded ONNX graph, on either runtime. */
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

export async function openSession(host: Host, model: Model, threads: number): Promise<Session> {
  const target = `${host.platform}-${process.arch}`;
  const folder = runtimeFolder(host.installDir, target);
  let binding: Binding;
  try {
    binding = loadBinding(folder);
  } catch (error) {
    const cause = existsSync(folder) ? `did not load (${messageOf(error).trim()})` : "is not in this package";
    const remedy = host.platform === "win32" ? " It needs the Microsoft Visual C++ Redistributable." : "";
    const notice = `The model runs on WASM, which is slower: the native runtime for ${target} ${cause}.${remedy}`;
    const { wasmGraph } = await import("./wasm");
    return { runtime: "wasm", notice, graph: await wasmGraph(runtimeFolder(host.installDir, "wasm"), model) };
  }
  return { runtime: "native", graph: await nativeGraph(binding, model, threads) };
}
