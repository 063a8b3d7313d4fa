/** A matrix, row after row. A vector is one row. A layer's weights have a row for each output. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

export function matrixOf(rows: number, columns: number, valueAt: (row: number, column: number) => number): Matrix {
  const values = new Float32Array(rows * columns).map((_, at) => valueAt(Math.floor(at / columns), at % columns));
  return { rows, columns, values };
}

export function identity(size: number): Matrix {
  return matrixOf(size, size, (row, column) => Number(row === column));
}

export function transpose({ rows, columns, values }: Matrix): Matrix {
  return matrixOf(columns, rows, (row, column) => values[column * columns + row] ?? 0);
}

export function rowsOf({ rows, columns, values }: Matrix): Float32Array[] {
  return Array.from({ length: rows }, (_, row) => values.subarray(row * columns, (row + 1) * columns));
}

export function scaleColumns(matrix: Matrix, factors: Float32Array): Matrix {
  return { ...matrix, values: matrix.values.map((value, at) => value * (factors[at % matrix.columns] ?? 1)) };
}

/** Takes from each row its mean. */
export function center(matrix: Matrix): Matrix {
  const means = rowsOf(matrix).map((row) => row.reduce((sum, value) => sum + value) / row.length);
  return { ...matrix, values: matrix.values.map((value, at) => value - (means[Math.floor(at / matrix.columns)] ?? 0)) };
}

/**
 * The Walsh-Hadamard transform of each run of `size` values, a power of two. It keeps lengths and dot products, is its
 * own inverse, and spreads one large value evenly over its run.
 */
export function rotate(matrix: Matrix, size: number): Matrix {
  const values = matrix.values.slice();
  for (let step = 1; step < size; step *= 2) {
    for (let start = 0; start < values.length; start += 2 * step) {
      for (let at = start; at < start + step; at++) {
        const first = values[at] ?? 0;
        const second = values[at + step] ?? 0;
        values[at] = (first + second) * Math.SQRT1_2;
        values[at + step] = (first - second) * Math.SQRT1_2;
      }
    }
  }
  return { ...matrix, values };
}
