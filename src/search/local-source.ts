import type { Host } from "../base/host";
import { type LocalEmbedder, localModel } from "../embedding/local";
import type { Workload } from "../embedding/local/graph";
import type { Config } from "../store/config";
import type { EmbedderSource } from "./semantic";

export interface LocalSource extends EmbedderSource {
  load(): Promise<LocalEmbedder>;
}

/** A loaded model is never freed, so every router of a process shares one. */
let current: LocalSource | undefined;

/** Returns the configured local model, or undefined when it is off. */
export function localSource(host: Host, config: Config): LocalSource | undefined {
  const model = localModel(host, config.embedder);
  if (!model) return undefined;
  if (current?.key === model.key) return current;
  const loader = (workload: Workload) => {
    let loading: Promise<LocalEmbedder> | undefined;
    return () => {
      loading ??= model.load(workload);
      // The next router tries again, since the user may have fixed the model.
      loading.catch(() => {
        current = undefined;
      });
      return loading;
    };
  };
  const { key, family } = model;
  const source = {
    key,
    family,
    load: loader("few"),
    loadForIndexing: loader("many"),
  };
  current = source;
  return source;
}
