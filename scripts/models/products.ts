import type { GraphWriter } from "./graph";
import { type Matrix, transpose } from "./matrix";
import { quantizeRows } from "./quantize";

/** The input times each row of the matrix, in 8 bits. */
export function quickProduct(graph: GraphWriter, input: string, matrix: Matrix): string {
  const { codes, scales } = quantizeRows(matrix);
  const bytes = graph.constant(new Int8Array(transpose(codes).values), [matrix.columns, matrix.rows]);
  return graph.node("com.microsoft.DynamicQuantizeMatMul", [input, bytes, graph.constant(scales)]);
}

export function exactProduct(graph: GraphWriter, input: string, matrix: Matrix): string {
  return graph.node("MatMul", [input, graph.constant(transpose(matrix).values, [matrix.columns, matrix.rows])]);
}
