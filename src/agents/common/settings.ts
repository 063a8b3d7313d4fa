import { join } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { messageOf } from "../../base/errors";
import { isObject } from "../../base/json";
import type { AgentContext } from "../context";

export type Settings = Record<string, unknown>;

/**
 * Reads one settings file of an agent. A missing or empty file gives `{}`. So does one for which `parse` throws,
 * because agents skip such a file whole; it also becomes one of the reader's problems.
 */
export function readSettings({ reader }: AgentContext, path: string, parse: (text: string) => unknown): Settings {
  const text = reader.text(path)?.replace(/^\uFEFF/, "");
  if (!text?.trim()) return {};
  try {
    const settings = parse(text);
    if (!isObject(settings)) throw new Error("it holds no keys and values");
    return settings;
  } catch (error) {
    const message = `The agent cannot use this file: ${messageOf(error).split("\n")[0]}`;
    if (!reader.problems.some((problem) => problem.path === path)) reader.problems.push({ path, message });
    return {};
  }
}

/** Returns a parser for JSON with comments, and with trailing commas where the agent allows those too. */
export function jsonc({ allowTrailingComma }: { allowTrailingComma: boolean }): (text: string) => unknown {
  return (text) => {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma });
    const [first] = errors;
    if (!first) return value;
    throw new Error(`${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split("\n").length}`);
  };
}

/** Returns the value at a path of keys, or undefined where the settings have another shape. */
export function valueAt(settings: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), settings);
}

export function tableAt(settings: unknown, ...keys: string[]): Settings {
  const value = valueAt(settings, ...keys);
  return isObject(value) ? value : {};
}

/** A lone value counts as a list of one. */
export function listAt(settings: unknown, ...keys: string[]): unknown[] {
  return [valueAt(settings, ...keys) ?? []].flat();
}

export function stringsAt(settings: unknown, ...keys: string[]): string[] {
  return listAt(settings, ...keys).filter((item) => typeof item === "string");
}

export function stringAt(settings: unknown, ...keys: string[]): string | undefined {
  const value = valueAt(settings, ...keys);
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Reads a number above zero, also when it is written as text. */
export function positive(value: unknown): number | undefined {
  const number = typeof value === "string" || typeof value === "number" ? Number(value) : 0;
  return number > 0 && Number.isFinite(number) ? number : undefined;
}

/** Returns the value from the last of these files that has one. */
export function lastValueAt(files: readonly Settings[], ...keys: string[]): unknown {
  return files.map((file) => valueAt(file, ...keys)).findLast((value) => value !== undefined);
}

/** Reads the `settings.json` of the user and then of the project, as Gemini CLI and its fork Qwen Code keep them. */
export function readHomeAndProject(context: AgentContext, home: string, projectFolder: string): Settings[] {
  return [...new Set([home, join(context.host.cwd, projectFolder)])].map((folder) =>
    readSettings(context, join(folder, "settings.json"), jsonc({ allowTrailingComma: false })),
  );
}

export function namedModel(name: unknown, source: string): { name: string; source: string } | undefined {
  return name && typeof name === "string" ? { name, source } : undefined;
}
