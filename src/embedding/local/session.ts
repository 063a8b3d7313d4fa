import { existsSync } from "node:fs";
import { messageOf } from "../../base/errors";
import type { Host } from "../../base/host";
import type { Graph, Workload } from "./graph";
import { runtimeFolder } from "./layout";
import type { Model } from "./model";
import { type Binding, loadBinding, nativeGraph } from "./native";

export interface Session {
  runtime: "native" | "wasm";
  notice?: string;
  graph: Graph;
}

export async function openSession(host: Host, model: Model, workload: Workload): Promise<Session> {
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
  return { runtime: "native", graph: await nativeGraph(binding, model, workload) };
}
