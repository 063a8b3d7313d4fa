import { join } from "node:path";
import { shortPath } from "../../base/host";
import { valueAt } from "../common/settings";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, hookEntry, NO_PROJECT_SWITCH, oncePerPlan } from "../control";
import { codexHome } from "./agent";

const APPROVE = "start Codex and approve the skrt hook in its hook review";
const configFile = oncePerPlan((context) => join(codexHome(context), "config.toml"));

export const control: ControlAdapter = {
  switchSkill(context, entry, mode, project) {
    // A project's config.toml cannot switch skills, but the path of a project's own skill holds in that project alone.
    if (project && (entry.scope !== "project" || mode === "unpark")) return NO_PROJECT_SWITCH;
    // A plugin's path holds its version, so it would go stale.
    const byPath = !entry.plugin;
    const path = context.host.platform === "win32" ? entry.path : shortPath(context.host, entry.path);
    const value = { [byPath ? "path" : "name"]: byPath ? path : entry.name, enabled: false };
    return {
      position: "off",
      byPath,
      changes: [{ kind: "item", file: configFile(context), syntax: "toml", at: ["skills", "config"], value }],
    };
  },
  skillsFolder: (context) => join(codexHome(context), "skills"),
  skillsFolderReaders: ["codex", "cursor"],
  listsNamesakes: true,
  installHook(context, { line: command }) {
    const hooks = [{ type: "command", command, timeout: HOOK_TIMEOUT_SECONDS }];
    return [hookEntry(join(codexHome(context), "hooks.json"), "json", "UserPromptSubmit", { hooks })];
  },
  async hooksOff(context) {
    const off = valueAt((await import("./settings")).readCodexConfig(context), "features", "hooks") === false;
    return off ? "The hook does not run while config.toml has hooks = false under [features]." : undefined;
  },
  async hookObstacle(context, { line }) {
    const ours = (await import("./hook-approval")).promptHooks(context, line).find(({ isOurs }) => isOurs);
    return ours?.isApproved ? undefined : `The hook is awaiting your approval: ${APPROVE}.`;
  },
  async hookRemovalNote(context, { line }) {
    const hooks = (await import("./hook-approval")).promptHooks(context, line);
    const ours = hooks.findIndex(({ isOurs }) => isOurs);
    if (ours < 0 || ours === hooks.length - 1) return undefined;
    return "Codex trusts a hook by its position, so it will distrust your prompt hooks that come after ours. Approve them again in its hook review.";
  },
  hookNote: `Codex skips a new hook until you trust it: ${APPROVE}. Until then the router skill finds parked skills.`,
};
