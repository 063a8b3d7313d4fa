import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MINILM, MULTILINGUAL } from "./models/sources";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  dependencies?: Record<string, string>;
}

/** The package in a line such as `import x from "name/part"` or `import("name")`, unless only types are taken. */
const IMPORT = /(?:^(?:import|export) (?!type )[^;"]*from |import\()"(?!\.|node:|vscode")((?:@[^/"]+\/)?[^/"]+)/gm;

/** The licences of the models, the runtime and every library that the source imports. */
export function thirdPartyNotices(): string {
  const { version } = readManifest("node_modules/onnxruntime-node");
  const sections = [
    "Skill Router includes the following works, under their own licences.",
    [
      ...[MINILM, MULTILINGUAL].map(({ repository }) => `Model: https://huggingface.co/${repository}`),
      "The first is an ONNX export of sentence-transformers/all-MiniLM-L6-v2.",
      "Changes: the second was converted to ONNX and quantised, and both vocabularies were repacked.",
      readFileSync("scripts/licenses/Apache-2.0.txt", "utf8"),
    ].join("\n"),
    [
      `ONNX Runtime ${version} (onnxruntime-node, onnxruntime-web, onnxruntime-common)`,
      "",
      mitLicense("Microsoft Corporation"),
      // Its npm packages lack these notices. The name holds the version, so that an upgrade cannot keep old ones.
      readFileSync(`scripts/licenses/onnxruntime-${version}.txt`, "utf8"),
    ].join("\n"),
    ...bundledPackages().map(packageNotice),
  ];
  return sections.map((section) => `${section.trimEnd()}\n`).join(`\n${"=".repeat(80)}\n\n`);
}

function bundledPackages(): string[] {
  const imported = readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => [...readFileSync(join("src", file), "utf8").matchAll(IMPORT)]);
  const folders = new Set(imported.map(([, name = ""]) => packageFolder(name, ".")));
  for (const folder of folders) {
    for (const name of Object.keys(readManifest(folder).dependencies ?? {})) folders.add(packageFolder(name, folder));
  }
  return [...folders].sort();
}

function packageFolder(name: string, from: string): string {
  const folder = join(from, "node_modules", name);
  return from === "." || existsSync(folder) ? folder : packageFolder(name, dirname(from));
}

function packageNotice(folder: string): string {
  const { name, version, license, author } = readManifest(folder);
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file && license !== "MIT") throw new Error(`${folder} is bundled, but has no licence file to ship.`);
  const holder = (typeof author === "string" ? author : author?.name) ?? `the authors of ${name}`;
  return `${name} ${version}\n\n${file ? readFileSync(join(folder, file), "utf8") : mitLicense(holder)}`;
}

function mitLicense(holder: string): string {
  return readFileSync("LICENSE", "utf8").replace(/^Copyright .*/m, `Copyright (c) ${holder}`);
}

function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}
