import { cacheName } from "../base/fingerprint";
import { type Host, VERSION } from "../base/host";
import { indexPath, pruneCaches } from "./files";
import { Pack } from "./pack";
import type { Reader } from "./reader";
import { isFresh, trailSections } from "./trail";

const RESULTS_KEPT = 64;

/** Caches a JSON result under `key`, until something that `compute` read through the reader changes. */
export async function remember<T>(host: Host, key: string[], compute: (reader: Reader) => Promise<T>): Promise<T> {
  const path = indexPath(host, "results", cacheName([VERSION, host.home, ...key]));
  const pack = Pack.open(path);
  if (pack && isFresh(pack, host)) return pack.json<{ result: T }>("result").result;
  const reader = new (await import("./reader")).Reader(host.env);
  const result = await compute(reader);
  Pack.write(path, { ...trailSections(reader.trail()), result: JSON.stringify({ result }) });
  pruneCaches(indexPath(host, "results"), RESULTS_KEPT);
  return result;
}
