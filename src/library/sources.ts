export { addSource, listSources, removeSource, updateSources } from "../sources/sources";
export type { SourceUpdate } from "../sources/update-source";
