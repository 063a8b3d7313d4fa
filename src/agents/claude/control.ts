import { basename, dirname, join } from "node:path";
import { messageOf } from "../../base/errors";
import { type Host, isInside, shortPath } from "../../base/host";
import { withForwardSlashes } from "../../base/text";
import type { Change } from "../../edits/change";
import { lastValueAt, readSettings, tableAt, valueAt } from "../common/settings";
import type { AgentContext } from "../context";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, hookEntry, oncePerPlan } from "../control";
import type { Entry, Plugin } from "../listing";
import { claudeHome } from "./agent";
import { FRACTION_KEY, resolveBudget } from "./budget";
import { lastModel, lastSessions } from "./last-session";
import { claudeSettingsFiles, parseClaudeSettings, readClaudeSettings } from "./settings";

const OVERRIDES = { park: "name-only", hide: "user-invocable-only", disable: "off", unpark: "on" };
const POSITIONS = { park: "name-only", hide: "off", disable: "off", unpark: "on" } as const;

/** What a plugin can bring besides skills: its usual file or folder, and its key in the manifest. */
const PLUGIN_PARTS = [
  { what: "hooks", path: "hooks/hooks.json", key: "hooks" },
  { what: "MCP servers", path: ".mcp.json", key: "mcpServers" },
  { what: "commands", path: "commands", key: "commands" },
  { what: "subagents", path: "agents", key: "agents" },
  { what: "language servers", path: ".lsp.json", key: "lspServers" },
  { what: "output styles", path: "output-styles", key: "outputStyles" },
];

export const control: ControlAdapter = {
  switchSkill(context, entry, mode, project) {
    if (entry.plugin)
      return { refusal: "a plugin's skills cannot be switched singly", hint: `Use park --plugin ${entry.plugin}.` };
    const local = entry.scope === "project";
    const at = ["skillOverrides", entry.name];
    const file = local || project ? localFile(context) : userFile(context);
    const stronger = strongerFile(context, file, at);
    const setting = OVERRIDES[mode];
    const needsRules = mode === "hide" && !(local && isInside(context.host.cwd, entry.realPath));
    if (needsRules && local && !hasOwnFolder(context, entry))
      return { refusal: "it links out of the project, to a place that hiding it would have to open to the model" };
    return {
      changes: [
        { kind: "key", file, syntax: "json", at, value: setting },
        ...(needsRules ? readRules(context, entry) : []),
      ],
      position: POSITIONS[mode],
      overruled: stronger && `${shortPath(context.host, stronger)} has its own setting for it`,
      byPath: local,
      setting,
    };
  },

  switchPlugin(context, plugin, mode, project) {
    const at = ["enabledPlugins", plugin.id];
    const file = project || strongerFile(context, userFile(context), at) ? localFile(context) : userFile(context);
    const stronger = strongerFile(context, file, at);
    if (stronger) return { refusal: `${stronger} has its own setting for it, which none of yours can override` };
    const change: Change = { kind: "key", file, syntax: "json", at, value: mode === "unpark" };
    if (mode === "unpark") return { changes: [change], alsoStops: [] };
    // In the cache, the last folder is the version, which an update changes.
    const cached = isInside(join(claudeHome(context), "plugins", "cache"), plugin.path);
    const versioned = cached && basename(dirname(plugin.path)) === plugin.id.split("@")[0];
    const folder = versioned ? dirname(plugin.path) : plugin.path;
    const rules = [...new Set([folder, context.reader.realPath(folder)])].map((path) => readRule(context, path));
    return { changes: [change, ...rules], alsoStops: otherParts(context, plugin) };
  },

  allowReading: (context, folder) => [readRule(context, folder)],
  allowCommands: (context, commands) => commands.map((command) => allowRule(context, `Bash(${command} *)`)),
  skillsFolder: (context) => join(claudeHome(context), "skills"),
  skillsFolderReaders: ["claude", "opencode", "cursor", "vscode"],

  installHook(context, { line, shell }) {
    // `args` would save a shell, but other agents read this file too, and one that drops them would start a bare cmd.
    const hooks = [{ type: "command", command: line, ...(shell && { shell }), timeout: HOOK_TIMEOUT_SECONDS }];
    return [hookEntry(userFile(context), "json", "UserPromptSubmit", { hooks })];
  },

  limitListing(context, tokens) {
    const [file, at] = [userFile(context), [FRACTION_KEY]];
    const value = strongerFile(context, file, at) ? undefined : budgetOf(context).fractionFor(tokens);
    return value === undefined ? undefined : { kind: "key", file, syntax: "json", at, value };
  },

  skippedSettings: oncePerPlan((context) => {
    const file = userFile(context);
    try {
      parseClaudeSettings(context.reader.text(file)?.trim() || "{}");
      return "";
    } catch (error) {
      // The edit itself refuses a file of bad syntax, and names the line.
      if (error instanceof SyntaxError) return "";
      return `Claude Code skips all of ${shortPath(context.host, file)}, where ${messageOf(error)}.`;
    }
  }),

  async hooksOff(context) {
    const off = lastValueAt(readClaudeSettings(context), "disableAllHooks") === true;
    return off ? "The hook does not run while disableAllHooks is set." : undefined;
  },
  confirmWith: "/context",
};

/** Permission rules take gitignore patterns, in which an absolute path starts with two slashes. */
export function readPattern({ home, platform }: Pick<Host, "home" | "platform">, place: string, below = "/**"): string {
  const [path, homePrefix] =
    platform === "win32" ? [withForwardSlashes(place), `${withForwardSlashes(home)}/`] : [place, `${home}/`];
  const anchored = path.startsWith(homePrefix)
    ? `~/${path.slice(homePrefix.length)}`
    : `/${path.replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`)}`;
  return `Read(${anchored.replace(/[\\*?[\]]/g, "\\$&")}${below})`;
}

/** A link needs a rule for both of its ends. */
function readRules(context: AgentContext, entry: Entry): Change[] {
  const own = readRule(context, dirname(entry.path));
  if (entry.path === entry.realPath) return [own];
  return [
    own,
    hasOwnFolder(context, entry) ? readRule(context, dirname(entry.realPath)) : readRule(context, entry.realPath, ""),
  ];
}

/**
 * A `SKILL.md` that is itself a link may lead into any folder, and the model must not be given access to that folder.
 */
function hasOwnFolder({ host, reader }: AgentContext, { path, realPath }: Entry): boolean {
  const folder = dirname(realPath);
  return reader.realPath(dirname(path)) === folder && !isInside(folder, reader.realPath(host.home));
}

function readRule(context: AgentContext, place: string, below?: string): Change {
  return allowRule(context, readPattern(context.host, place, below));
}

function allowRule(context: AgentContext, value: string): Change {
  return { kind: "item", file: userFile(context), syntax: "json", at: ["permissions", "allow"], value };
}

const userFile = oncePerPlan((context) => join(claudeHome(context), "settings.json"));

/** Returns the project's settings file that is not shared with the team. */
function localFile(context: AgentContext): string {
  return (
    settingsOf(context).findLast(({ file }) => basename(file) === "settings.local.json")?.file ?? userFile(context)
  );
}

function strongerFile(context: AgentContext, file: string, at: string[]): string | undefined {
  const last = settingsOf(context).findLast(
    (each) => each.file === file || valueAt(each.settings, ...at) !== undefined,
  );
  return last?.file === file ? undefined : last?.file;
}

const settingsOf = oncePerPlan((context) => {
  const contents = readClaudeSettings(context);
  return claudeSettingsFiles(context).map((file, at) => ({ file, settings: contents[at] ?? {} }));
});

const budgetOf = oncePerPlan((context) =>
  resolveBudget(context, readClaudeSettings(context), {
    asked: undefined,
    lastUsed: () => lastModel(lastSessions(context)),
  }),
);

function otherParts(context: AgentContext, plugin: Plugin): string[] {
  const manifest = readSettings(context, join(plugin.path, ".claude-plugin", "plugin.json"), JSON.parse);
  return PLUGIN_PARTS.flatMap(({ what, path, key }) => {
    const place = join(plugin.path, path);
    if (!context.reader.exists(place) && valueAt(manifest, key) === undefined) return [];
    const file = readSettings(context, place, JSON.parse);
    const inFolder = context.reader.list(place).map(({ name }) => basename(name, ".md"));
    const names = [
      ...Object.keys({ ...tableAt(key in file ? file[key] : file), ...tableAt(manifest, key) }),
      ...inFolder,
    ];
    return names.length > 0 ? `${what} (${names.join(", ")})` : what;
  });
}
