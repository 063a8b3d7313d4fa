import { join } from "node:path";
import { foldersUpward } from "../../skills/walk";
import { demote } from "../common/inventory-builder";
import { jsonc, readSettings, type Settings, tableAt } from "../common/settings";
import { matchesWildcard } from "../common/wildcard";
import type { AgentContext } from "../context";
import type { Entry } from "../listing";
import { SWITCHED_OFF } from "../visibility";
import { opencodeHome } from "./agent";

const FILE_NAMES = ["opencode.json", "opencode.jsonc"];

/** Returns the user's own files, existing or not, in rising precedence. */
export function opencodeGlobalFiles(context: AgentContext): string[] {
  return ["config.json", ...FILE_NAMES].map((name) => join(opencodeHome(context), name));
}

/** Returns the folders, besides its home, that can hold settings, skills and plugins. */
export function opencodeFolders({ host, reader }: AgentContext): { path: string; scope: "user" | "project" }[] {
  const own = join(host.home, ".opencode");
  const projects = foldersUpward(reader, host.cwd).folders.map((folder) => join(folder, ".opencode"));
  return [
    ...projects.filter((path) => path !== own).map((path) => ({ path, scope: "project" as const })),
    ...[own, reader.variable("OPENCODE_CONFIG_DIR") ?? []].flat().map((path) => ({ path, scope: "user" as const })),
  ];
}

/** Returns every settings file, in rising precedence. */
export function readOpencodeSettings(context: AgentContext): Settings[] {
  const { host, reader } = context;
  const folders = [
    ...foldersUpward(reader, host.cwd).folders.reverse(),
    ...opencodeFolders(context).map(({ path }) => path),
  ];
  const files = [
    ...opencodeGlobalFiles(context),
    reader.variable("OPENCODE_CONFIG") ?? [],
    ...folders.flatMap((folder) => FILE_NAMES.map((name) => join(folder, name))),
  ];
  return files.flat().map((path) => readSettings(context, path, jsonc({ allowTrailingComma: true })));
}

/**
 * Returns the rules for skills, by the key of `permission` that holds them. Files merge key by key, a key keeping its
 * first position.
 */
export function skillRules(settings: Settings[]): [tool: string, rules: [pattern: string, action: unknown][]][] {
  const asRules = (value: unknown) => (typeof value === "string" ? { "*": value } : tableAt(value));
  const tools = new Map<string, Settings>();
  for (const file of settings)
    for (const [tool, value] of Object.entries(asRules(file.permission)))
      tools.set(tool, { ...(typeof value === "string" ? {} : tools.get(tool)), ...asRules(value) });
  return [...tools]
    .filter(([tool]) => matchesWildcard(tool, "skill"))
    .map(([tool, table]) => [tool, Object.entries(table)]);
}

/** The last rule that matches a name decides. */
export function applyPermissions(settings: Settings[], entries: Entry[]): void {
  const rules = skillRules(settings).flatMap(([, own]) => own);

  // Hundreds of parked names are looked up, and only the few patterns are matched.
  const positions = new Map(rules.map(([pattern], at) => [pattern, at]));
  const wildcards = [...positions].filter(([pattern]) => pattern.includes("*"));
  for (const entry of entries) {
    const matching = wildcards.filter(([pattern]) => matchesWildcard(pattern, entry.name)).map(([, at]) => at);
    const [pattern, action] = rules[Math.max(positions.get(entry.name) ?? -1, ...matching)] ?? [];
    if (action === "deny") demote(entry, SWITCHED_OFF, `permission.skill denies "${pattern}"`);
  }
}
