import { sum } from "../store/sum";

export function meanVector(vectors: readonly Float32Array[]): Float32Array {
  return Float32Array.from(vectors[0] ?? [], (_, at) => sum(vectors, (vector) => vector[at] ?? 0) / vectors.length);
}
