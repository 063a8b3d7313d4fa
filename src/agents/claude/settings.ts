import { join } from "node:path";
import { isObject } from "../../base/json";
import { foldersUpward } from "../../skills/walk";
import { demote } from "../common/inventory-builder";
import { readSettings, type Settings, tableAt, valueAt } from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry } from "../listing";
import { NAME_ONLY, SWITCHED_OFF } from "../visibility";
import { claudeHome } from "./agent";

const OVERRIDES = ["on", "name-only", "user-invocable-only", "off"];

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export function claudeManagedFolder({ host }: AgentContext): string {
  return MANAGED_FOLDERS[host.platform] ?? "/etc/claude-code";
}

/** The files are in rising precedence, so the user's own file is the first. */
export function claudeSettingsFiles(context: AgentContext): string[] {
  const { cwd } = context.host;
  const { folders, inRepository } = foldersUpward(context.reader, cwd);
  const files = [
    join(claudeHome(context), "settings.json"),
    join(cwd, ".claude", "settings.json"),
    join(cwd, ".claude", "settings.local.json"),
    join((inRepository && folders.at(-1)) || cwd, ".claude", "settings.local.json"),
    join(claudeManagedFolder(context), "managed-settings.json"),
  ];
  return [...new Set(files)];
}

/** Returns the contents of `claudeSettingsFiles`, in that order. */
export function readClaudeSettings(context: AgentContext): Settings[] {
  return claudeSettingsFiles(context).map((path) => readSettings(context, path, parseClaudeSettings));
}

/** Merges a table such as `skillOverrides` across the files, key by key. */
export function mergedTable(files: readonly Settings[], key: string): Map<string, unknown> {
  return new Map(files.flatMap((file) => Object.entries(tableAt(file, key))));
}

/** Throws where Claude Code skips the whole file: on anything but strict JSON, and on one invalid value. */
export function parseClaudeSettings(text: string): unknown {
  const settings: unknown = JSON.parse(text);
  const rules: Record<string, (value: unknown) => boolean> = {
    skillOverrides: (value) =>
      isObject(value) && Object.values(tableAt(value)).every((state) => OVERRIDES.some((known) => known === state)),
    skillListingBudgetFraction: (value) => typeof value === "number" && value > 0 && value <= 1,
    skillListingMaxDescChars: (value) => Number.isInteger(value) && Number(value) > 0,
    disableBundledSkills: (value) => typeof value === "boolean",
    enabledPlugins: isObject,
    model: (value) => typeof value === "string",
    cleanupPeriodDays: (value) => Number.isInteger(value) && Number(value) > 0,
    hooks: (value) =>
      Object.values(tableAt(value))
        .flat()
        .every((group) => typeof (valueAt(group, "matcher") ?? "") === "string"),
  };
  for (const [key, isValid] of Object.entries(rules)) {
    const value = valueAt(settings, key);
    if (value !== undefined && !isValid(value)) throw new Error(`${key} holds an invalid value`);
  }
  return settings;
}

/** Applies `skillOverrides`, which affects every entry of a name except those of plugins. */
export function applyOverride(entry: Entry, overrides: Map<string, unknown>): void {
  const state = overrides.get(entry.name);
  if (typeof state !== "string") return;
  entry.setting = state;
  if (state === "on") return;
  demote(entry, state === "name-only" ? NAME_ONLY : SWITCHED_OFF, `skillOverrides sets it to ${state}`);
}
