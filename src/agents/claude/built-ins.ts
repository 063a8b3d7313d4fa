import { dirname, join } from "node:path";
import { statOf } from "../../cache/trail";
import { builtInEntry, standIn } from "../common/rows";
import type { SentListing } from "../common/sent-listing";
import type { AgentContext } from "../context";
import type { Entry, Inventory } from "../listing";

export interface BuiltIn {
  entry: Entry;
  /** Whether its description is the real one, from a transcript, and not a stand-in. */
  seen: boolean;
  /** Whether it keeps its description whatever the budget. */
  keepsDescription: boolean;
}

/** The length of each whole entry in version 2.1.358, in listing order. */
const MEASURED = new Map([
  ["dataviz", 1447],
  ["update-config", 707],
  ["keybindings-help", 248],
  ["code-review", 1075],
  ["simplify", 188],
  ["fewer-permission-prompts", 191],
  ["loop", 344],
  ["claude-api", 1186],
  ["workflow-authoring", 252],
  ["run", 368],
  ["plugin-authoring", 275],
  ["init", 67],
  ["security-review", 90],
]);
const MAY_BE_CUT = ["init", "security-review"];
/** Line breaks count in an entry's length but have no width. */
const LINE_BREAKS = new Map([["claude-api", 2]]);

/** The built-ins differ by version and account, so a listing that was really sent beats our measurements. */
export function builtIns(context: AgentContext, inventory: Inventory, sent: SentListing | undefined): BuiltIn[] {
  const sentNames = sent ? builtInsAmong(context, inventory, sent) : [];
  const names = sentNames.length > 0 ? sentNames : [...MEASURED.keys()];
  const lines = new Map(sent?.lines.map((line) => [line.name, line]));
  // A skill of that session's project may have hidden one.
  const hidden = [...MEASURED.keys()].filter((name) => lines.has(name) && !names.includes(name));
  return [...names, ...hidden].map((name) => {
    const line = sentNames.includes(name) ? lines.get(name) : undefined;
    const sentDescription = line?.description || undefined;
    const breaks = "\n".repeat(LINE_BREAKS.get(name) ?? 0);
    const length = Math.max(0, (MEASURED.get(name) ?? 0) - `- ${name}: ${breaks}`.length);
    const entry = builtInEntry(name, sentDescription ?? standIn(length) + breaks);
    const alias = /^- \S+ \((\S+)\)/.exec(line?.text ?? "")?.[1];
    return {
      entry: alias ? { ...entry, alias } : entry,
      seen: sentDescription !== undefined,
      keepsDescription: !MAY_BE_CUT.includes(name),
    };
  });
}

/** Built-ins end the listing, and nothing marks where they begin. */
function builtInsAmong(context: AgentContext, inventory: Inventory, sent: SentListing): string[] {
  const own = new Set(inventory.entries.map((entry) => entry.name));
  const inThatProject = (name: string) =>
    sent.cwd !== undefined &&
    [join("skills", name), join("commands", `${name}.md`)].some((path) =>
      statOf(join(sent.cwd ?? "", ".claude", path)),
    );
  const names = sent.lines.map(({ name }) => name);
  const tail = names.slice(
    names.findLastIndex((name) => name.includes(":") || (own.has(name) && !MEASURED.has(name)) || inThatProject(name)) +
      1,
  );
  const firstKnown = tail.findIndex((name) => MEASURED.has(name) && !own.has(name));
  // An unknown name before the known ones is a new built-in, unless it can be a skill that has since gone.
  const folders = inventory.roots.flatMap(({ path }) => [path, join(dirname(path), "commands")]);
  const nothingGone =
    sent.cwd === context.host.cwd && folders.every((folder) => (statOf(folder)?.mtimeMs ?? 0) < sent.sentAt);
  if (nothingGone) return tail;
  return firstKnown < 0 ? [] : tail.slice(firstKnown);
}

/** The commands of version 2.1.358 that are not in its listing. An alias never takes one of these names. */
export const CLIENT_COMMANDS = `
  add-dir agents auto-mode-setup autocompact background batch branch btw bug cd clear color compact config context
  copy debug deep-research diff doctor effort exit export fast feedback focus fork goal heapdump help hooks ide
  insights keybindings list-agents login logout mcp memory mobile model output-style passes permissions plan plugin
  powerup pro-trial-expired radio recap release-notes reload-plugins reload-skills rename resume rewind
  run-skill-generator sandbox scroll-speed setup-bedrock setup-vertex skills status statusline stickers subtask tasks
  team-onboarding terminal-setup theme tui usage verify workflow-launch-exec workflows
`
  .trim()
  .split(/\s+/);
