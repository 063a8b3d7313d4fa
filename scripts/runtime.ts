import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { runtimeFolder } from "../src/embedding/local/layout";
import { syncFile } from "./files";

/** What onnxruntime-node has binaries for. Node and vsce spell these alike. */
export const NATIVE_TARGETS = ["linux-x64", "linux-arm64", "darwin-arm64", "win32-x64", "win32-arm64"];
export const THIS_TARGET = `${process.platform}-${process.arch}`;

/** The rest is for graphics cards, or a second copy of the macOS library. */
const NATIVE_FILES = /^(onnxruntime_binding\.node|libonnxruntime\.so\.1|libonnxruntime\.1\.dylib|onnxruntime\.dll)$/;

/** The WASM runtime always comes along: it takes over wherever the native one does not load. */
export function stageRuntime(installDir: string, targets: string[]): void {
  for (const target of NATIVE_TARGETS) {
    if (!targets.includes(target)) {
      rmSync(runtimeFolder(installDir, target), { recursive: true, force: true });
      continue;
    }
    const source = join("node_modules/onnxruntime-node/bin/napi-v6", ...target.split("-"));
    for (const file of readdirSync(source).filter((name) => NATIVE_FILES.test(name))) {
      syncFile(join(source, file), join(runtimeFolder(installDir, target), file));
    }
  }
  const source = "node_modules/onnxruntime-web/dist";
  const folder = runtimeFolder(installDir, "wasm");
  for (const file of ["ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"]) {
    syncFile(join(source, file), join(folder, file));
  }
  buildSync({
    entryPoints: [join(source, "ort.node.min.js")],
    outfile: join(folder, "ort.cjs"),
    bundle: true,
    minify: true,
    platform: "node",
    logLevel: "error",
  });
}
