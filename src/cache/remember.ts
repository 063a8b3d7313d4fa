import { cacheName } from "../base/fingerprint";
import { type Host, VERSION } from "../base/host";
import { indexPath, pruneCaches } from "./files";
import { Pack, type Section } from "./pack";
import type { Reader } from "./reader";
import { isFresh, trailSections } from "./trail";

const RESULTS_KEPT = 64;

/** Caches a JSON result under `key`, until something that `compute` read through the reader changes. */
export async function remember<T>(host: Host, key: string[], compute: (reader: Reader) => Promise<T>): Promise<T> {
  const pack = await rememberPack(host, key, async (reader) => ({
    result: JSON.stringify({ result: await compute(reader) }),
  }));
  return pack.json<{ result: T }>("result").result;
}

/** The same for a large result, of which the caller reads only some sections or rows. */
export async function rememberPack(
  host: Host,
  key: string[],
  compute: (reader: Reader) => Promise<Record<string, Section>>,
): Promise<Pack> {
  const path = indexPath(host, "results", cacheName([VERSION, host.home, ...key]));
  const stored = Pack.openLarge(path);
  if (stored && isFresh(stored, host)) return stored;
  const reader = new (await import("./reader")).Reader(host.env);
  const sections = await compute(reader);
  const pack = Pack.write(path, { ...trailSections(reader.trail()), ...sections });
  pruneCaches(indexPath(host, "results"), RESULTS_KEPT);
  return pack;
}
