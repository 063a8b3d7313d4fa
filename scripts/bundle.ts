import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Script } from "node:vm";
import { type BuildOptions, buildSync, transformSync } from "esbuild";
import { sha256 } from "./cache";

const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  define: { SKRT_VERSION: JSON.stringify(version) },
  external: ["vscode"],
  logLevel: "warning",
} satisfies BuildOptions;

/** Writes all of our code, with the libraries it uses, as flat files in `folder`. */
export function bundle(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const file of readdirSync(folder)) if (file.endsWith(".js")) rmSync(join(folder, file));
  bundleLazily(folder, "skrt", "src/cli/main.ts");
  bundleLazily(folder, "extension", "src/extension/main.ts");
  bundleLazily(folder, "child", "src/extension/child/main.ts");
  const entryPoints = { report: "src/extension/report/page/main.ts" };
  buildSync({ ...common, entryPoints, outdir: folder, platform: "browser", target: "es2022", minify: true });
}

/**
 * A command should compile only its own code, so the program is split at each `import()`. Node's loaders would spend
 * longer finding the pieces than a query spends ranking, so they go into one file, from which `chunk-loader.ts` reads.
 */
function bundleLazily(folder: string, name: string, source: string): void {
  const entryPoints = { [name]: source };
  const { outputFiles } = buildSync({
    ...common,
    entryPoints,
    outdir: folder,
    format: "esm",
    splitting: true,
    write: false,
  });
  const names = outputFiles.map(({ path }) => `./${basename(path)}`);
  const chunks = outputFiles.map(({ text }) => Buffer.from(asFunction(text)));
  let end = 0;
  const ends = chunks.map(({ length }) => {
    end += length;
    return end;
  });
  const file = `${name}-${sha256(...chunks).slice(0, 10)}.js`;
  writeFileSync(join(folder, file), Buffer.concat(chunks));
  const define = {
    PROGRAM: JSON.stringify({ file, entry: `./${name}.js`, names, ends }),
    CACHES_CODE: String(name === "skrt"),
  };
  const [loader] = buildSync({
    ...common,
    define,
    entryPoints: ["scripts/chunk-loader.ts"],
    format: "cjs",
    minify: true,
    write: false,
  }).outputFiles;
  writeFileSync(join(folder, `${name}.js`), `#!/usr/bin/env node\n${loader?.text}`, { mode: 0o755 });
}

/**
 * Turns a chunk into a function that returns its exports. esbuild's own CommonJS form would put a getter behind every
 * use of an import, and setting those up was a tenth of a keyword query. Imports here are copied once, so no module may
 * export a variable that it later reassigns.
 */
function asFunction(chunk: string): string {
  const body = chunk
    .replace(/^import ("[^"]+");$/gm, "require($1);")
    .replace(/^import (?:\* as )?(\w+|\{[^}]*\}) from ("[^"]+");$/gm, (_, names: string, from: string) => {
      return `var ${names.replaceAll(" as ", ": ")} = require(${from});`;
    })
    .replace(/\bimport\(("[^"]+")\)/g, "Promise.resolve($1).then(require)")
    .replace(/^export (\{[^}]*\});$/m, (_, names: string) => `return ${names.replace(/(\S+) as ([\w$]+)/g, "$2: $1")};`)
    // js-yaml would look on the user's disk for a JavaScript parser, which only unsafe YAML needs.
    .replace(/_require\d*\("esprima"\)/, "undefined");
  const { code } = transformSync(body, { target: common.target, minifyWhitespace: true, minifySyntax: true });
  const wrapped = `(function(require,__dirname,__filename){"use strict";${code}});\n`;
  // This fails the build on any form of import or export that was not rewritten.
  new Script(wrapped);
  return wrapped;
}
