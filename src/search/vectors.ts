import { cacheName } from "../base/fingerprint";
import type { Host } from "../base/host";
import { indexPath } from "../cache/files";
import { Pack } from "../cache/pack";
import { type ByteRows, type ByteVector, dotRow, rowsIn, toBytes, toRows } from "./byte-vector";
import type { Keywords } from "./keyword-index";

/** Vectors of other projects' skills, and of earlier wordings, that the file keeps. The oldest go first. */
const SPARE_VECTORS = 3000;

/** The skills' vectors for one embedder, stored by the text that was embedded. Each embedder has its own file. */
export class Vectors {
  readonly path: string;
  /** Some of the vectors are only in memory, because the file could not be written. */
  saveFailed = false;
  private readonly keys: Float64Array;
  private dimensions = 0;
  private storedKeys: Float64Array = new Float64Array();
  private stored: ByteRows = toRows([]);
  /** For each skill, its row in the arrays above, or -1. */
  private rows = new Int32Array();
  private readonly unsaved = new Map<number, ByteVector>();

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
    const { rows, stored, dimensions } = this;
    if (dimensions > 0 && request.length !== dimensions) {
      throw new Error(`the model now gives ${request.length} dimensions, not ${dimensions}: run skrt index --force`);
    }
    const cosines = new Float32Array(rows.length);
    for (let skill = 0; skill < rows.length; skill++) {
      const row = rows[skill] ?? -1;
      cosines[skill] = row < 0 ? Number.NaN : dotRow(request, stored, row);
    }
    return cosines;
  }

  /** The vector is used only after the next `save`. */
  add(skill: number, vector: Float32Array): void {
    this.unsaved.set(this.keys[skill] ?? 0, toBytes(vector));
  }

  /** Joins the new vectors to the file as it is now, since another process may have added its own. */
  save(): void {
    const [fresh] = this.unsaved.values();
    if (!fresh) return;
    const dimensions = fresh.values.length;
    const all = new Map<number, ByteVector>();
    const keep = () => {
      if (this.dimensions !== dimensions) return;
      for (const [row, key] of this.storedKeys.entries()) {
        all.set(key, {
          scale: this.stored.scales[row] ?? 0,
          values: this.stored.values.subarray(row * dimensions, (row + 1) * dimensions),
        });
      }
    };
    keep();
    this.reload();
    keep();
    for (const [key, vector] of this.unsaved) if (vector.values.length === dimensions) all.set(key, vector);
    this.unsaved.clear();
    const needed = new Set(this.keys);
    for (const key of [...all.keys()].filter((key) => !needed.has(key)).slice(0, -SPARE_VECTORS)) all.delete(key);

    const pack = Pack.write(this.path, { keys: Float64Array.from(all.keys()), ...toRows([...all.values()]) });
    this.load(pack);
    this.saveFailed = !pack.stored;
  }

  reload(): void {
    this.load(Pack.open(this.path));
  }

  private load(pack: Pack | undefined): void {
    if (pack) {
      this.storedKeys = pack.numbers("keys", Float64Array);
      this.stored = rowsIn(pack);
      this.dimensions = this.stored.values.length / this.storedKeys.length;
    }
    this.rows = rowsOf(this.keys, this.storedKeys);
  }
}

function rowsOf(keys: Float64Array, storedKeys: Float64Array): Int32Array<ArrayBuffer> {
  const byKey = new Map<number | undefined, number>();
  for (let row = 0; row < storedKeys.length; row++) byKey.set(storedKeys[row], row);
  const rows = new Int32Array(keys.length);
  for (let skill = 0; skill < keys.length; skill++) rows[skill] = byKey.get(keys[skill]) ?? -1;
  return rows;
}
