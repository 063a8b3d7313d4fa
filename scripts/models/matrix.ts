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

/** Returns `matrix + left × right`. */
export function addProduct(matrix: Matrix, left: Matrix, right: Matrix): Matrix {
  const { rows, columns } = matrix;
  if (left.rows !== rows || right.columns !== columns || left.columns !== right.rows) {
    throw new Error(`An update does not fit its matrix of ${rows} by ${columns}.`);
  }
  const values = matrix.values.slice();
  for (let row = 0; row < rows; row++) {
    for (let inner = 0; inner < left.columns; inner++) {
      const factor = left.values[row * left.columns + inner] ?? 0;
      for (let column = 0; column < columns; column++) {
        const at = row * columns + column;
        values[at] = (values[at] ?? 0) + factor * (right.values[inner * columns + column] ?? 0);
      }
    }
  }
  return { rows, columns, values };
}

/** Subtracts from each row its mean. */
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
