import { messageOf, UserError } from "../base/errors";
import type { Host } from "../base/host";
import { type Json, parseObject } from "../base/json";
import { readIfPresent } from "../base/read-file";
import { JsonDocument, jsonOf } from "../edits/json-document";
import { updateFile } from "../edits/update-file";
import { type Config, configFrom, configPath } from "./config";

type ListKey = "skill_dirs" | "removed_skill_dirs" | "pinned" | "sources";
type ValueKey =
  | "embedder"
  | "provider"
  | "provider_mode"
  | `providers.api.${"endpoint" | "api_key_env" | "model" | "translation_model"}`
  | `fusion.${"keyword_weight" | "ai_weight" | "timeout_ms"}`;

/** The config as it is stored. Keys that an edit does not name stay as they are written, known to us or not. */
export class ConfigDraft {
  private readonly document: JsonDocument;

  constructor(
    private readonly host: Host,
    text: string | undefined,
  ) {
    try {
      parseObject(configPath(host), text);
    } catch (error) {
      throw new UserError(`${messageOf(error)} Nothing was changed; fix the file and try again.`);
    }
    this.document = new JsonDocument(configPath(host), text);
  }

  toString(): string {
    return this.document.toString();
  }

  config(): Config {
    return configFrom(this.host, parseObject(configPath(this.host), this.toString()));
  }

  get(key: string): Json | undefined {
    const node = this.document.find(key.split("."));
    return node && jsonOf(node);
  }

  /** `undefined` takes the key out. */
  set(key: ValueKey, value: string | number | undefined): void {
    const keys = key.split(".");
    for (let depth = 1; depth < keys.length; depth++) {
      const parent = keys.slice(0, depth);
      if (this.get(parent.join(".")) === null) this.document.set(parent, {});
    }
    this.document.set(keys, value);
  }

  list(key: ListKey): Json[] {
    const items = this.get(key) ?? [];
    if (!Array.isArray(items)) throw this.document.wrongType([key], "a list");
    return items;
  }

  add(key: ListKey, item: Json): void {
    if (this.list(key).length === 0) this.document.set([key], [item]);
    else this.document.insert([key], undefined, item);
  }

  /** Returns whether anything was removed. */
  remove(key: ListKey, unwanted: (item: Json) => boolean): boolean {
    const items = this.list(key);
    if (!items.some(unwanted)) return false;
    const kept = items.filter((item) => !unwanted(item));
    this.document.set([key], kept);
    return true;
  }
}

/** Edits the config atomically, under a lock. A file that does not parse is left alone. */
export async function editConfig<T>(host: Host, edit: (draft: ConfigDraft) => T): Promise<T> {
  let result: T | undefined;
  await updateFile(configPath(host), (text) => {
    const draft = new ConfigDraft(host, text);
    const before = draft.toString();
    result = edit(draft);
    return draft.toString() === before ? text : draft.toString();
  });
  return result as T;
}

/** Returns a draft for trying an edit without saving it. */
export function readDraft(host: Host): ConfigDraft {
  return new ConfigDraft(host, readIfPresent(configPath(host)));
}
