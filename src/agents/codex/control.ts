import { join } from "node:path";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, hookEntry, oncePerPlan } from "../control";
import { codexHome } from "./agent";

const APPROVE = "start Codex and approve the skrt hook in its hook review";
const configFile = oncePerPlan((context) => join(codexHome(context), "config.toml"));

export const control: ControlAdapter = {
  switchOff(context, entry) {
    // A plugin's path holds its version, so it would go stale.
    const byPath = !entry.plugin;
    const value = { [byPath ? "path" : "name"]: byPath ? entry.path : entry.name, enabled: false };
    const file = configFile(context);
    return {
      status: "off",
      byPath,
      changes: [{ kind: "item", file, syntax: "toml", at: ["skills", "config"], value }],
    };
  },
  skillsFolder: (context) => join(codexHome(context), "skills"),
  skillsFolderReaders: ["codex", "cursor"],
  listsNamesakes: true,
  installHook(context, { line: command }) {
    const hooks = [{ type: "command", command, timeout: HOOK_TIMEOUT_SECONDS }];
    return [hookEntry(join(codexHome(context), "hooks.json"), "json", "UserPromptSubmit", { hooks })];
  },
  async hookObstacle(context, { line }) {
    const { isApproved } = await import("./hook-approval");
    const approved = isApproved(context, line);
    return approved ? undefined : `The hook is awaiting your approval: ${APPROVE}.`;
  },
  hookNote: `Codex skips a new hook until you trust it: ${APPROVE}. Until then the router skill finds parked skills.`,
};
