import { lazyMap } from "../base/collections";
import { type Host, VERSION } from "../base/host";
import { indexPath } from "../cache/files";
import { Pack } from "../cache/pack";
import type { SkillDocument } from "../skills/document";
import type { EarlierDocuments, KnownDocuments } from "../skills/documents";

/** How many files of other projects the cache may hold before they are dropped. */
const SPARE_DOCUMENTS = 2000;

/** The parsed skill files that all catalogs share, by real path. Each is decoded only when it is asked for. */
export class StoredDocuments implements EarlierDocuments {
  private readonly path: string;
  private readonly pack: Pack | undefined;
  private readonly rows = new Map<string, number>();
  private readonly stamps: Float64Array;

  constructor(host: Host, open = Pack.open) {
    this.path = indexPath(host, "documents");
    const pack = open(this.path);
    this.pack = pack?.has("paths") && pack.text("version") === VERSION ? pack : undefined;
    this.stamps = this.pack?.numbers("stamps", Float64Array) ?? new Float64Array();
    for (const path of this.pack?.text("paths").split("\0") ?? []) this.rows.set(path, this.rows.size);
  }

  stamp(realPath: string): number | undefined {
    return this.stamps[this.rows.get(realPath) ?? -1];
  }

  document(realPath: string): SkillDocument | undefined {
    const row = this.rows.get(realPath);
    return row === undefined ? undefined : JSON.parse(this.pack?.row("documents", row) ?? "");
  }

  /** Adds what a scan has read anew. */
  save(known: KnownDocuments): void {
    // A file that was still being written gets a stamp that equals none.
    const read = Object.entries(known).map(([path, { stamp = Number.NaN, document }]) => ({ path, stamp, document }));
    const changed = read.filter(({ path, stamp }) => this.stamp(path) !== stamp);
    if (changed.length === 0) return;
    const hasRoom = this.rows.size <= read.length + SPARE_DOCUMENTS;
    const rows = this.pack?.rows("documents") ?? [];
    const all = new Map<string, { stamp: number; stored: SkillDocument | Buffer | undefined }>();
    for (const [path, row] of this.rows) {
      if (hasRoom || known[path]) all.set(path, { stamp: this.stamps[row] ?? Number.NaN, stored: rows[row] });
    }
    for (const { path, stamp, document } of changed) all.set(path, { stamp, stored: document });
    Pack.write(this.path, {
      version: VERSION,
      paths: [...all.keys()].join("\0"),
      stamps: Float64Array.from(all.values(), ({ stamp }) => stamp),
      documents: lazyMap(all.values(), ({ stored }) => (Buffer.isBuffer(stored) ? stored : JSON.stringify(stored))),
    });
  }
}
