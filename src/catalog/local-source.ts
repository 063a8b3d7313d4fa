import { availableParallelism } from "node:os";
import { type LocalEmbedder, localModel } from "../embedding/local";
import type { Config } from "../store/config";
import type { Host } from "../store/host";
import type { MeaningSource } from "./meaning";

export interface LocalSource extends MeaningSource {
  load(): Promise<LocalEmbedder>;
}

/** More threads than this add little, and take the machine from its user. */
const MAX_THREADS = 4;

/** One model stays loaded in a process, for every router that it opens. */
let current: LocalSource | undefined;

/** The configured local model, or nothing when it is off. */
export function localSource(host: Host, config: Config): LocalSource | undefined {
  const model = localModel(host, config.embedder);
  if (!model) return undefined;
  if (current?.key === model.key) return current;
  let loading: Promise<LocalEmbedder> | undefined;
  const source: LocalSource = {
    key: model.key,
    family: model.family,
    load() {
      if (!loading) {
        loading = model.load();
        // The next router tries afresh, since the user may have mended the model.
        loading.catch(() => {
          current = undefined;
        });
      }
      return loading;
    },
    loadForIndexing: () => model.load({ threads: Math.min(availableParallelism(), MAX_THREADS) }),
  };
  current = source;
  return source;
}
