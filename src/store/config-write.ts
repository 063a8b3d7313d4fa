import { type Config, configFrom, configPath } from "./config";
import { isObject, type JsonObject, parseObject } from "./config-json";
import { messageOf, UserError } from "./errors";
import type { Host } from "./host";
import { readIfPresent } from "./read-file";
import { updateFile } from "./update-file";

type ListKey = "skill_dirs" | "removed_skill_dirs" | "pinned" | "sources";
type ValueKey =
  | "embedder"
  | "provider"
  | "provider_mode"
  | `providers.api.${"endpoint" | "api_key_env" | "model" | "translation_model"}`
  | `fusion.${"keyword_weight" | "ai_weight" | "timeout_ms"}`;

/** The config as it is stored. Keys that an edit does not name stay as they are, known to us or not. */
export class ConfigDraft {
  constructor(
    private readonly host: Host,
    readonly stored: JsonObject,
  ) {}

  config(): Config {
    return configFrom(this.host, this.stored);
  }

  list(key: ListKey): unknown[] {
    const items = this.stored[key] ?? [];
    if (!Array.isArray(items)) throw this.refusal(key, "a list");
    return items;
  }

  add(key: ListKey, item: unknown): void {
    this.stored[key] = [...this.list(key), item];
  }

  /** Says whether anything went. */
  remove(key: ListKey, unwanted: (item: unknown) => boolean): boolean {
    const items = this.list(key);
    if (!items.some(unwanted)) return false;
    this.stored[key] = items.filter((item) => !unwanted(item));
    return true;
  }

  /** `undefined` takes the key out. */
  set(key: ValueKey, value: string | number | undefined): void {
    const parts = key.split(".");
    let holder = this.stored;
    for (const part of parts.slice(0, -1)) {
      holder[part] ??= {};
      const inner = holder[part];
      if (!isObject(inner)) throw this.refusal(part, "an object");
      holder = inner;
    }
    holder[key.slice(key.lastIndexOf(".") + 1)] = value;
  }

  private refusal(key: string, expected: string): UserError {
    return new UserError(`${configPath(this.host)}: "${key}" must be ${expected}. Nothing was changed.`);
  }
}

/** A locked, atomic edit. A file that does not parse is left alone. */
export async function editConfig<T>(host: Host, edit: (draft: ConfigDraft) => T): Promise<T> {
  let result: T | undefined;
  await updateFile(configPath(host), (text) => {
    const draft = draftOf(host, text);
    const before = JSON.stringify(draft.stored);
    result = edit(draft);
    return JSON.stringify(draft.stored) === before ? text : inStyleOf(text ?? "", draft.stored);
  });
  return result as T;
}

/** The config to try an edit on, or to act on where defaults in place of a broken file would mislead. */
export function readDraft(host: Host): ConfigDraft {
  return draftOf(host, readIfPresent(configPath(host)));
}

function draftOf(host: Host, text: string | undefined): ConfigDraft {
  try {
    return new ConfigDraft(host, parseObject(configPath(host), text));
  } catch (error) {
    throw new UserError(`${messageOf(error)} Nothing was changed; fix the file and try again.`);
  }
}

/** Keeps the indent and line ends. A BOM goes, because the Go tool cannot read past one. */
function inStyleOf(text: string, stored: JsonObject): string {
  const json = `${JSON.stringify(stored, null, /\n([ \t]+)"/.exec(text)?.[1] ?? 2)}\n`;
  return text.includes("\r\n") ? json.replaceAll("\n", "\r\n") : json;
}
