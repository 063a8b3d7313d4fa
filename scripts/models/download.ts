import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../src/base/errors";
import { cachedFolder, sha256 } from "../cache";
import type { ModelSource } from "./sources";

/** The hub could not be reached, or would not give a file. A wrong hash is not one of these. */
export class HubError extends Error {}

export async function download(source: ModelSource, file: string): Promise<Buffer> {
  const hub = process.env.HF_ENDPOINT || "https://huggingface.co";
  const url = `${hub}/${source.repository}/resolve/${source.revision}/${file}`;
  const expected = source.files[file];
  const folder = await cachedFolder(`download-${expected}`, async () => {
    console.error(`Downloading ${url}`);
    const content = await fetchBytes(url);
    const actual = sha256(content);
    if (actual !== expected) throw new Error(`${url} has the SHA-256 ${actual}, where ${expected} was expected.`);
    return { content };
  });
  return readFileSync(join(folder, "content"));
}

async function fetchBytes(url: string): Promise<Uint8Array> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new HubError(`Cannot download ${url}: ${messageOf((error as Error).cause ?? error)}`);
  }
}
