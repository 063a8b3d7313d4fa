import type { Problem } from "../base/errors";
import { messageOf } from "../base/errors";
import { cachePath, type Host } from "../base/host";
import { dropIndex } from "../cache/files";
import { openCatalog } from "../catalog/catalog";
import { readConfig } from "../store/config";
import type { OnProgress } from "./fill-vectors";
import { openKeywords } from "./keywords";
import { localSource } from "./local-source";
import { usesProvider } from "./provider/consent";
import { finishVectors } from "./vector-lock";
import { Vectors } from "./vectors";

export interface IndexOptions {
  /** Ignores the cache. */
  force?: boolean;
  /** Also embeds with the provider, where the user has set one up. */
  provider?: boolean;
  /** Leaves the work to another process that is already doing it. */
  background?: boolean;
  /** This is awaited between batches, so a caller can pause the work. */
  onProgress?: OnProgress;
  /** Says why the provider's part has paused, and for how long. */
  onWait?(message: string): void;
}

export interface IndexResult {
  skills: number;
  folders: number;
  /** How many vectors were missing at the start. */
  embedded: number;
  /** This is false if some part of the index could not be written. A notice says so. */
  stored: boolean;
  cache: string;
  problems: Problem[];
  notices: string[];
}

/** Brings the catalog, the keywords and the vectors up to date. */
export async function buildIndex(
  host: Host,
  { force, provider, background, onProgress, onWait }: IndexOptions = {},
): Promise<IndexResult> {
  const config = readConfig(host);
  const notices = [...config.warnings];
  if (force) dropIndex(host);
  const catalog = await openCatalog(host, config);
  const keywords = await openKeywords(host, catalog);
  const source = localSource(host, config);
  let embedded = 0;
  let stored = catalog.stored && keywords.pack.stored;
  if (keywords.pack.stored && source) {
    try {
      const vectors = new Vectors(host, source.key, keywords);
      const missing = vectors.missing().length;
      if (missing > 0) {
        const embedder = await source.loadForIndexing();
        await finishVectors({ vectors, keywords, embedder, onProgress }, background ? "leave" : "follow");
        embedded = missing;
        if (vectors.saveFailed) stored = false;
      }
    } catch (error) {
      notices.push(`Only keywords are indexed. ${messageOf(error)}`);
    }
  }
  if (!stored) notices.push(`The index could not be stored in ${cachePath(host)}, so each query rebuilds it.`);
  if (provider && keywords.pack.stored && usesProvider(host, config, undefined)) {
    const { indexWithProvider } = await import("./provider/router");
    const remote = await indexWithProvider(host, config, keywords, { onProgress, onWait });
    embedded = Math.max(embedded, remote.embedded);
    notices.push(...remote.notices);
  }
  const { skills } = catalog.summary;
  return {
    skills,
    folders: catalog.folders().length,
    embedded,
    stored,
    cache: cachePath(host),
    problems: catalog.problems(),
    notices,
  };
}
