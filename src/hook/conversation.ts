import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../base/errors";
import { cacheName } from "../base/fingerprint";
import { cachePath, type Host } from "../base/host";
import { DAY_MS } from "../base/time";

const KEPT_MS = 30 * DAY_MS;

/** What the hook remembers of one conversation: hashes and paths of skills, and never a prompt. */
export class Conversation {
  private readonly folder: string | undefined;

  constructor(
    private readonly host: Host,
    agent: string,
    id: string | undefined,
  ) {
    this.folder = id && cachePath(host, "hook-sessions", cacheName([agent, id]));
  }

  /** True the first time for each skill, also among hooks that run at once. With nowhere to note it, true always. */
  isFirstOffer(hash: string): boolean {
    return this.create(cacheName([hash]), "") !== "EEXIST";
  }

  recall<T>(key: string): T | undefined {
    try {
      return this.folder ? JSON.parse(readFileSync(join(this.folder, `${key}.json`), "utf8")) : undefined;
    } catch {
      return undefined;
    }
  }

  keep(key: string, value: unknown): void {
    this.create(`${key}.json`, JSON.stringify(value));
  }

  /** Gives the error's code, if any. */
  private create(name: string, text: string): string | undefined {
    if (!this.folder) return undefined;
    let isNew: boolean;
    try {
      isNew = mkdirSync(this.folder, { recursive: true, mode: 0o700 }) !== undefined;
    } catch {
      return undefined;
    }
    try {
      writeFileSync(join(this.folder, name), text, { flag: "wx" });
      // One new session in 36 does the sweeping, so that the others need not look at every folder.
      if (isNew && this.folder.endsWith("0")) this.forgetOld(dirname(this.folder));
      return undefined;
    } catch (error) {
      return codeOf(error);
    }
  }

  private forgetOld(sessions: string): void {
    for (const name of readdirSync(sessions)) {
      const folder = join(sessions, name);
      if (this.host.now() - statSync(folder).mtimeMs > KEPT_MS) rmSync(folder, { recursive: true, force: true });
    }
  }
}
