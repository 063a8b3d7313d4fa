import { existsSync } from "node:fs";
import { cachePath, type Host, VERSION } from "../base/host";
import { cachedCatalogSummary, freshCatalog } from "../catalog/catalog";
import { type Folder, foldersOf } from "../catalog/folders";
import { type ModelStatus, modelStatus } from "../embedding/local";
import { type ConnectionStatus, connectionStatus } from "../parking/status";
import { type ProviderStatus, providerStatus } from "../search/provider/status";
import { configPath, readConfig, type Source } from "../store/config";

export interface Status {
  version: string;
  config: { path: string; exists: boolean; warnings: string[] };
  /** `skills` and `writtenAt` are null before the first query in this folder. */
  index: { path: string; skills: number | null; writtenAt: number | null; fresh: boolean };
  model: ModelStatus;
  provider: ProviderStatus;
  folders: Folder[];
  pinned: string[];
  weights: Record<string, number>;
  ignoreDirNames: string[];
  sources: Source[];
  topN: number;
  minScore: number;
  agents: ConnectionStatus[];
}

/** It never rebuilds the index, and makes no request. It tries the model, unless `modelFailure` says why not to. */
export async function readStatus(host: Host, modelFailure?: string): Promise<Status> {
  const config = readConfig(host);
  const { pinned, weights, ignoreDirNames, sources, topN, minScore, warnings } = config;
  const catalog = freshCatalog(host, config);
  const { skills = null, writtenAt = null } = cachedCatalogSummary(host) ?? {};
  return {
    version: VERSION,
    config: { path: configPath(host), exists: existsSync(configPath(host)), warnings },
    index: { path: cachePath(host), skills, writtenAt, fresh: catalog !== undefined },
    model: modelFailure ? { model: config.embedder, notice: modelFailure } : await modelStatus(host, config.embedder),
    provider: providerStatus(host, config),
    folders: foldersOf(host, config, catalog),
    pinned,
    weights,
    ignoreDirNames,
    sources,
    topN,
    minScore,
    agents: await connectionStatus(host),
  };
}
