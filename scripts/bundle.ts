import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, buildSync, transformSync } from "esbuild";

const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  define: { SKRT_VERSION: JSON.stringify(version) },
  external: ["vscode", "onnxruntime-node", "onnxruntime-web"],
  logLevel: "warning",
} satisfies BuildOptions;

/** Writes all of our code, with the libraries it uses, as flat files in `folder`. */
export function bundle(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const file of readdirSync(folder)) if (file.endsWith(".js")) rmSync(join(folder, file));
  bundleSplit(folder, { skrt: "src/cli/main.ts" });
  if (existsSync("src/extension/main.ts")) {
    bundleSplit(folder, { extension: "src/extension/main.ts" });
    bundleSplit(folder, { child: "src/extension/child/main.ts" });
  }
  if (existsSync("src/extension/report/page/main.ts")) {
    const entryPoints = { report: "src/extension/report/page/main.ts" };
    buildSync({ ...common, entryPoints, outdir: folder, platform: "browser", target: "es2022", minify: true });
  }
}

/**
 * A command should load only its own code, and Node starts CommonJS several milliseconds sooner than ES modules.
 * esbuild splits only ES modules, so we split first and convert each piece.
 */
function bundleSplit(folder: string, entryPoints: Record<string, string>): void {
  const chunkNames = `${Object.keys(entryPoints)[0]}-[name]-[hash]`;
  const pieces = buildSync({
    ...common,
    entryPoints,
    chunkNames,
    outdir: folder,
    format: "esm",
    splitting: true,
    write: false,
  });
  for (const piece of pieces.outputFiles) {
    const { code } = transformSync(piece.text, {
      format: "cjs",
      target: common.target,
      supported: { "dynamic-import": false },
      minifyWhitespace: true,
      minifySyntax: true,
    });
    writeFileSync(join(folder, basename(piece.path)), code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  }
}
