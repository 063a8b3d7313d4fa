import type { Problem } from "../base/errors";
import type { Reader } from "../cache/reader";
import { documentOf, MAX_SKILL_BYTES, type SkillDocument } from "./document";
import { SkillBytes } from "./skill-bytes";
import { BROKEN_LINK } from "./walk";

/** The documents by real path, each with the stamp that its file had. */
export type KnownDocuments = Record<string, { stamp: number | undefined; document: SkillDocument }>;

/** What earlier scans have read. */
export interface EarlierDocuments {
  stamp(realPath: string): number | undefined;
  document(realPath: string): SkillDocument | undefined;
}

/** Reads each skill file once per scan, and not at all when an earlier scan knew it unchanged. */
export class Documents {
  readonly known: KnownDocuments = {};
  readonly problems: Problem[] = [];
  private readonly failed = new Set<string>();

  constructor(
    private readonly reader: Reader,
    private readonly earlier?: EarlierDocuments,
  ) {}

  /** If the file cannot be read, this returns undefined and records one problem. */
  get(realPath: string): SkillDocument | undefined {
    if (this.known[realPath] || this.failed.has(realPath)) return this.known[realPath]?.document;
    const stamp = this.reader.stamp(realPath);
    const isUnchanged = stamp !== undefined && this.earlier?.stamp(realPath) === stamp;
    try {
      const document = (isUnchanged && this.earlier?.document(realPath)) || this.read(realPath);
      this.known[realPath] = { stamp, document };
      return document;
    } catch (error) {
      this.failed.add(realPath);
      this.problems.push({ path: realPath, message: (error as Error).message });
      return undefined;
    }
  }

  private read(path: string): SkillDocument {
    const stats = this.reader.stat(path);
    if (!stats) throw new Error(BROKEN_LINK);
    if (!stats.isFile()) throw new Error("Is not a regular file");
    if (stats.size > MAX_SKILL_BYTES) throw new Error(`Is over the limit of ${MAX_SKILL_BYTES / 1e6} MB`);
    const bytes = this.reader.bytes(path);
    if (!bytes) throw new Error("Cannot be read: check its permissions");
    return documentOf(new SkillBytes(bytes));
  }
}
