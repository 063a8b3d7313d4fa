import type { Host } from "../base/host";
import type { Reader } from "../cache/reader";

/** Read files and variables through `reader` alone, so that cached results notice when they change. */
export interface AgentContext {
  host: Host;
  reader: Reader;
}
