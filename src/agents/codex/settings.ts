import { join } from "node:path";
import { parse } from "@decimalturn/toml-patch";
import type { AgentContext } from "../agent";
import { readSettings, type Settings } from "../common/settings";
import { codexHome } from "./home";

/** Skills are switched here alone: a project's own `config.toml` cannot do it. */
export function codexConfigFile(context: AgentContext): string {
  return join(codexHome(context), "config.toml");
}

export function readCodexConfig(context: AgentContext, path = codexConfigFile(context)): Settings {
  return readSettings(context, path, parse);
}
