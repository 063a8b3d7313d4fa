import { cacheName } from "../base/fingerprint";
import type { Host } from "../base/host";
import { indexPath } from "../cache/files";
import { Pack } from "../cache/pack";
import type { Keywords } from "./keyword-index";
import {
  dimensionsOf,
  dotRow,
  EMPTY_TABLE,
  joinTables,
  rowOf,
  tableIn,
  tableOf,
  type VectorTable,
} from "./vector-table";

/** Vectors of other projects' skills, and of earlier wordings, that the file keeps. The oldest go first. */
const SPARE_VECTORS = 3000;

/** The skills' vectors for one embedder, stored by the text that was embedded. Each embedder has its own file. */
export class Vectors {
  readonly path: string;
  /** Some of the vectors are only in memory, because the file could not be written. */
  saveFailed = false;
  private readonly keys: Float64Array;
  private stored = EMPTY_TABLE;
  /** For each skill, its row in `stored`, or -1. */
  private rows = new Int32Array();
  private readonly unsaved = new Map<number, VectorTable>();

  constructor(host: Host, embedderKey: string, keywords: Keywords) {
    this.path = indexPath(host, "vectors", cacheName([embedderKey]));
    this.keys = keywords.passageKeys();
    this.reload();
  }

  /** Returns the skills that have no vector yet. */
  missing(): number[] {
    const skills: number[] = [];
    for (let skill = 0; skill < this.keys.length; skill++) {
      if (this.rows[skill] === -1 && !this.unsaved.has(this.keys[skill] ?? 0)) skills.push(skill);
    }
    return skills;
  }

  /** Returns each skill's cosine to a unit vector, or NaN for a skill that has no vector. */
  cosines(request: Float32Array): Float32Array {
    const { rows, stored } = this;
    const dimensions = dimensionsOf(stored);
    if (dimensions > 0 && request.length !== dimensions) {
      throw new Error(`the model now gives ${request.length} dimensions, not ${dimensions}: run skrt index --force`);
    }
    const cosines = new Float32Array(rows.length);
    for (let skill = 0; skill < rows.length; skill++) cosines[skill] = this.cosine(request, skill);
    return cosines;
  }

  cosine(request: Float32Array, skill: number): number {
    const row = this.rows[skill] ?? -1;
    return row < 0 ? Number.NaN : dotRow(request, this.stored, row);
  }

  /** The vector is used only after the next `save`. */
  add(skill: number, vector: Float32Array): void {
    const key = this.keys[skill] ?? 0;
    this.unsaved.set(key, tableOf(key, vector));
  }

  /** Joins the new vectors to the file as it is now, since another process may have added its own. */
  save(): void {
    const [fresh] = this.unsaved.values();
    if (!fresh) return;
    const { stored: earlier, rows: earlierRows } = this;
    this.reload();
    const fits = (table: VectorTable) => dimensionsOf(table) === dimensionsOf(fresh);
    if (!fits(this.stored)) this.use(EMPTY_TABLE);
    const added = new Map<number, VectorTable>();
    for (let skill = this.rows.indexOf(-1); skill >= 0; skill = this.rows.indexOf(-1, skill + 1)) {
      const key = this.keys[skill] ?? 0;
      const row = earlierRows[skill] ?? -1;
      // The file lacks an earlier vector if it could not be written, or if another process has replaced the file.
      const vector = this.unsaved.get(key) ?? (row >= 0 ? rowOf(earlier, row) : undefined);
      if (vector && fits(vector)) added.set(key, vector);
    }
    this.unsaved.clear();
    const pack = Pack.write(this.path, joinTables([...this.withoutOldestSpares(), ...added.values()]));
    this.use(tableIn(pack));
    this.saveFailed = !pack.stored;
  }

  reload(): void {
    const pack = Pack.open(this.path);
    this.use(pack ? tableIn(pack) : this.stored);
  }

  private use(table: VectorTable): void {
    this.stored = table;
    this.rows = rowsOf(this.keys, table.keys);
  }

  /** A full file drops a tenth more than it must, so that most saves copy it in one piece. */
  private withoutOldestSpares(): VectorTable[] {
    const { stored } = this;
    if (stored.keys.length <= this.keys.length + SPARE_VECTORS) return [stored];
    const needed = new Set(this.rows);
    const rows = [...stored.keys.keys()];
    const dropped = new Set(rows.filter((row) => !needed.has(row)).slice(0, -0.9 * SPARE_VECTORS));
    return rows.filter((row) => !dropped.has(row)).map((row) => rowOf(stored, row));
  }
}

function rowsOf(keys: Float64Array, storedKeys: Float64Array): Int32Array<ArrayBuffer> {
  const byKey = new Map<number | undefined, number>();
  for (let row = 0; row < storedKeys.length; row++) byKey.set(storedKeys[row], row);
  const rows = new Int32Array(keys.length);
  for (let skill = 0; skill < keys.length; skill++) rows[skill] = byKey.get(keys[skill]) ?? -1;
  return rows;
}
