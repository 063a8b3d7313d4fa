import { dirname, join } from "node:path";
import { jsonc, lastValueAt, readSettings, type Settings, stringAt } from "../common/settings";
import { parseVersion, programPath } from "../common/version";
import type { AgentContext } from "../context";

/** Returns the default profile's settings, then the project's. Keys are flat, dots included. */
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

/** A new chat runs on the same harness as Copilot CLI, unless the user has gone back to VS Code's own Local harness. */
export function usesCopilotHarness(settings: readonly Settings[]): boolean {
  const hasLocal = lastValueAt(settings, "chat.editor.localAgent.enabled") !== false;
  return !hasLocal || lastValueAt(settings, "chat.defaultToCopilotHarness") !== false;
}

/** The `code` command lies in `bin`, beside the application's manifest on macOS and beside `resources` elsewhere. */
export function vscodeVersion(context: AgentContext): string | undefined {
  const program = programPath(context, "code");
  if (!program) return undefined;
  const manifests = ["", join("resources", "app")].map((folder) =>
    readSettings(context, join(dirname(dirname(program)), folder, "package.json"), JSON.parse),
  );
  return parseVersion(
    stringAt(
      manifests.find(({ name }) => name === "Code"),
      "version",
    ),
  );
}
