export { buildIndex, type IndexOptions } from "../search/indexing";
