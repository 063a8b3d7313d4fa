import type { Reader } from "../skills/reader";
import { pruneCaches } from "../store/cache-file";
import { cacheName } from "../store/fingerprint";
import { type Host, VERSION } from "../store/host";
import { indexPath } from "./cache-folders";
import { Pack } from "./pack";
import { isFresh, trailSections } from "./trailed-pack";

const RESULTS_KEPT = 64;

/** Caches a JSON result under `key`, until something that `compute` read through the reader changes. */
export async function remember<T>(host: Host, key: string[], compute: (reader: Reader) => Promise<T>): Promise<T> {
  const path = indexPath(host, "results", cacheName([VERSION, host.home, ...key]));
  const pack = Pack.open(path);
  if (pack && isFresh(pack, host)) return pack.json<{ result: T }>("result").result;
  const reader = new (await import("../skills/reader")).Reader(host.env);
  const result = await compute(reader);
  Pack.write(path, { ...trailSections(reader.trail()), result: JSON.stringify({ result }) });
  pruneCaches(indexPath(host, "results"), RESULTS_KEPT);
  return result;
}
