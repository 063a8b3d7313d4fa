import { join } from "node:path";
import { parse } from "@decimalturn/toml-patch";
import { builtInEntry, standIn } from "../common/rows";
import { readSettings, type Settings } from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry } from "../listing";
import { codexHome } from "./agent";

/** Reads the user's own file by default. Skills can be switched only there, and not in a project's `config.toml`. */
export function readCodexConfig(context: AgentContext, folder = codexHome(context)): Settings {
  return readSettings(context, join(folder, "config.toml"), parse);
}

/** Codex writes its built-ins to disk when it starts. These are their descriptions' lengths in version 0.169.0. */
const MEASURED = new Map([
  ["imagegen", 570],
  ["openai-docs", 624],
  ["skill-creator", 106],
  ["skill-installer", 225],
]);

export function standIns(): Entry[] {
  return [...MEASURED].map(([name, length]) => builtInEntry(name, standIn(length)));
}
