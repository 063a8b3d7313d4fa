import type { Host } from "../base/host";
import { Reader } from "../cache/reader";

/** Read files and variables through `reader` alone, so that cached results notice when they change. */
export interface AgentContext {
  host: Host;
  reader: Reader;
}

/** Makes a context that has read nothing yet. */
export function newContext(host: Host): AgentContext {
  return { host, reader: new Reader(host.env) };
}
