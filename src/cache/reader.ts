import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import type { Problem } from "../base/errors";
import { stampOf, statOf, type Trail } from "./trail";

/** File clocks tick coarsely, so a file changed this recently could change again and keep its stamp. */
const CLOCK_TICK_MS = 12;
const STILL_CHANGING = -1;

/**
 * Reads files, folders and variables once each, and records what it read in a trail. A result made only through a
 * reader can be cached, and later checked without running the code that made it. Nothing here throws: what cannot be
 * read is missing, and becomes a problem.
 */
export class Reader {
  readonly problems: Problem[] = [];
  private readonly variables: Trail["variables"] = {};
  private readonly existence = new Map<string, boolean>();
  private readonly statsByPath = new Map<string, { stats: FileStats | undefined; stamp: number }>();
  private readonly listings = new Map<string, Dirent[]>();
  private readonly realPaths = new Map<string, string>();

  constructor(private readonly env: Readonly<Record<string, string | undefined>>) {}

  variable(name: string): string | undefined {
    this.variables[name] = this.env[name] ?? null;
    return this.env[name] || undefined;
  }

  /** This is cheaper than `stat`, and a later change inside the path does not make the result stale. */
  exists(path: string): boolean {
    const known = this.statsByPath.get(path);
    return known ? known.stats !== undefined : once(this.existence, path, () => existsSync(path));
  }

  stat(path: string): FileStats | undefined {
    return this.statAndStamp(path).stats;
  }

  /** Equal stamps mean an unchanged file. A file that is still being written has none. */
  stamp(path: string): number | undefined {
    const { stamp } = this.statAndStamp(path);
    return stamp === STILL_CHANGING ? undefined : stamp;
  }

  list(folder: string): Dirent[] {
    return once(this.listings, folder, () => {
      if (!this.exists(folder) || !this.stat(folder)?.isDirectory()) return [];
      return this.attempt(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
    });
  }

  /** Returns the text as stored, BOM included. */
  text(path: string): string | undefined {
    return this.bytes(path)?.toString();
  }

  bytes(path: string): Buffer | undefined {
    if (!this.exists(path) || !this.stat(path)?.isFile()) return undefined;
    return this.attempt(path, () => readFileSync(path));
  }

  realPath(path: string): string {
    return once(this.realPaths, path, () => (existsSync(path) ? realpathSync.native(path) : path));
  }

  trail(): Trail {
    const existence = [...this.existence].filter(([path]) => !this.statsByPath.has(path));
    return {
      variables: this.variables,
      present: existence.filter(([, exists]) => exists).map(([path]) => path),
      absent: existence.filter(([, exists]) => !exists).map(([path]) => path),
      paths: [...this.statsByPath.keys()],
      stamps: [...this.statsByPath.values()].map(({ stamp }) => stamp),
    };
  }

  private statAndStamp(path: string) {
    return once(this.statsByPath, path, () => {
      const stats = statOf(path);
      const stillChanging = stats && Math.abs(Date.now() - stats.ctimeMs) < CLOCK_TICK_MS;
      return { stats: stats && new FileStats(stats), stamp: stillChanging ? STILL_CHANGING : stampOf(stats) };
    });
  }

  private attempt<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.problems.push({ path, message: `Cannot be read (${(error as NodeJS.ErrnoException).code})` });
      return undefined;
    }
  }
}

/** A scan keeps the stats of every skill and folder, and Node's own take five times this memory. */
class FileStats {
  readonly size: number;
  readonly mtimeMs: number;
  readonly birthtimeMs: number;
  private readonly kind: "file" | "folder" | "other";

  constructor(stats: Stats) {
    this.size = stats.size;
    this.mtimeMs = stats.mtimeMs;
    this.birthtimeMs = stats.birthtimeMs;
    this.kind = stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other";
  }

  isFile(): boolean {
    return this.kind === "file";
  }

  isDirectory(): boolean {
    return this.kind === "folder";
  }
}

function once<T>(answers: Map<string, T>, key: string, make: () => T): T {
  let answer = answers.get(key);
  if (answer === undefined) {
    answer = make();
    answers.set(key, answer);
  }
  return answer;
}
