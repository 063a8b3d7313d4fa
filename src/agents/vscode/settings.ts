import { join } from "node:path";
import { jsonc, readSettings, type Settings } from "../common/settings";
import type { AgentContext } from "../context";

/** The default profile's settings, then the project's. Keys are flat, dots included. */
export function readVscodeSettings(context: AgentContext): Settings[] {
  const folders = [join(applicationData(context), "Code", "User"), join(context.host.cwd, ".vscode")];
  return folders.map((folder) =>
    readSettings(context, join(folder, "settings.json"), jsonc({ allowTrailingComma: true })),
  );
}

export function applicationData({ host, reader }: AgentContext): string {
  if (host.platform === "darwin") return join(host.home, "Library", "Application Support");
  if (host.platform === "win32") return reader.variable("APPDATA") ?? join(host.home, "AppData", "Roaming");
  return reader.variable("XDG_CONFIG_HOME") ?? join(host.home, ".config");
}
