import { existsSync } from "node:fs";
import { messageOf } from "../../store/errors";
import type { Host } from "../../store/host";
import { runtimeFolder } from "./layout";
import type { Model } from "./model";
import { type Binding, loadBinding, nativeGraph } from "./native";
import type { States } from "./vector";

export interface Session {
  runtime: "native" | "wasm";
  notice?: string;
  run(ids: number[]): Promise<States>;
}

/** A loaded ONNX graph, on either runtime. */
export interface Graph {
  inputs: readonly string[];
  outputs: readonly string[];
  run(feeds: Record<string, BigInt64Array>, output: string): Promise<{ data: unknown; dims: readonly number[] }>;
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
    return { runtime: "wasm", notice, run: runner(await wasmGraph(runtimeFolder(host.installDir, "wasm"), model)) };
  }
  return { runtime: "native", run: runner(await nativeGraph(binding, model, threads)) };
}

function runner(graph: Graph): Session["run"] {
  const output = graph.outputs.find((name) => name === "sentence_embedding") ?? graph.outputs[0] ?? "";
  return async (ids) => {
    const feeds = Object.fromEntries(graph.inputs.map((name) => [name, inputFor(name, ids)]));
    const { data, dims } = await graph.run(feeds, output);
    if (!(data instanceof Float32Array)) throw new Error(`its output ${output} is not in 32-bit floats.`);
    return { data, dims };
  };
}

function inputFor(name: string, ids: number[]): BigInt64Array {
  switch (name) {
    case "input_ids":
      return BigInt64Array.from(ids, BigInt);
    case "attention_mask":
      return new BigInt64Array(ids.length).fill(1n);
    case "token_type_ids":
      return new BigInt64Array(ids.length);
    case "position_ids":
      return BigInt64Array.from(ids.keys(), BigInt);
    default:
      throw new Error(`it wants the input ${name}, which a text encoder does not take.`);
  }
}
