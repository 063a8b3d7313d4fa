import { join } from "node:path";
import type { AgentContext } from "../agents/agent";
import type { ControlAdapter } from "../agents/control";
import { SKILL_FILE } from "../skills/walk";
import { runsLauncher } from "../store/change";
import { ROUTER_SKILL, SECOND_ROUTER_SKILL } from "../store/parked";

/** The file of our router skill, if the agent has it. With no claim on it, the record was lost, as when `~/.skrt` is deleted. */
export function ownRouterSkill(context: AgentContext, control: ControlAdapter): string | undefined {
  return [ROUTER_SKILL, SECOND_ROUTER_SKILL]
    .map((name) => join(control.skillsFolder(context), name, SKILL_FILE))
    .find((file) => runsLauncher(context.reader.text(file) ?? ""));
}
