import { join } from "node:path";
import { parse } from "@decimalturn/toml-patch";
import { readSettings, type Settings } from "../common/settings";
import type { AgentContext } from "../context";
import { codexHome } from "./home";

/** By default the user's own file. Skills are switched there alone: a project's `config.toml` cannot do it. */
export function readCodexConfig(context: AgentContext, folder = codexHome(context)): Settings {
  return readSettings(context, join(folder, "config.toml"), parse);
}
