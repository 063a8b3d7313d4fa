import { basename, dirname, join } from "node:path";
import { AGENTS, agentById } from "../../agents";
import type { AgentContext } from "../../agents/context";
import type { ControlAdapter } from "../../agents/control";
import type { Entry } from "../../agents/listing";
import { FULL } from "../../agents/visibility";
import { UserError } from "../../base/errors";
import { runsLauncher } from "../../edits/change";
import { isTaken, physicalPath } from "../../edits/moves";
import { CONFIDENT_FROM } from "../../ranking/score";
import { ROUTER_SKILL, SECOND_ROUTER_SKILL } from "../../setup/parked";
import type { Patch } from "../../setup/patch";
import { SKILL_FILE } from "../../skills/walk";
import { CMD_LAUNCHER, LAUNCHER } from "../install/launcher";
import type { AgentView } from "./view";

/** Every agent sends this with every request, so each word costs. */
const DESCRIPTION =
  "Finds installed skills that this list leaves out or gives only by name. Use it before a specialised task that no described skill covers.";

export function routerPatch(context: AgentContext, view: AgentView): Patch {
  const name = routerSkillName(context, view);
  const file = join(view.control.skillsFolder(context), name, SKILL_FILE);
  const text = routerText(name, context.host.platform, readersOf(context, view));
  const commands = [`${LAUNCHER} query --agent ${view.agent.id}`, `${LAUNCHER} show`];
  const permissions = view.control.allowCommands?.(context, commands) ?? [];
  return { kind: "router", agents: [view.profile], changes: [{ kind: "file", file, text }, ...permissions] };
}

/** Tells whether the user has turned our router skill off with the agent's own switch. */
export function routerIsOff(context: AgentContext, view: AgentView): boolean {
  const file = ownRouterSkill(context, view.control);
  const name = file ? basename(dirname(file)) : ROUTER_SKILL;
  return view.inventory.entries.some(
    (entry) => entry.name === name && entry.shown === "absent" && entry.disabledBy === "switch",
  );
}

/** Agents whose skills folders are linked share one router skill, so each must arrive at the same text. */
function readersOf(context: AgentContext, { agent, control }: AgentView): string[] {
  const folder = physicalPath(control.skillsFolder(context));
  const linked = AGENTS.filter((other) => physicalPath(join(other.homeFolder(context), "skills")) === folder);
  return linked.length > 1 ? linked.map(({ id }) => id) : (control.skillsFolderReaders ?? [agent.id]);
}

/** The user may have a `skill-router` of their own, from the Go tool. Ours then takes another name beside it. */
function routerSkillName(context: AgentContext, { control, inventory }: AgentView): string {
  const isOurs = (file: string) => runsLauncher(context.reader.text(file) ?? "");
  const folder = control.skillsFolder(context);
  const fileOf = (name: string) => join(folder, name, SKILL_FILE);
  const isFree = (name: string) => {
    const place = join(folder, name);
    const isEmpty =
      context.reader.exists(place) &&
      context.reader.list(place).every((item) => item.name.startsWith(`${SKILL_FILE}.`));
    return (
      (!isTaken(place) || isEmpty) && inventory.entries.every((entry) => entry.name !== name || isOurs(entry.path))
    );
  };
  const names = [ROUTER_SKILL, SECOND_ROUTER_SKILL];
  const name = names.find((each) => isOurs(fileOf(each))) ?? names.find(isFree);
  if (!name) throw new UserError(`Both ${names.join(" and ")} are taken in ${folder}. Rename one of them.`);
  return name;
}

export function routerEntry(name: string, path: string): Entry {
  return { name, description: DESCRIPTION, kind: "skill", path, realPath: path, scope: "user", ...FULL };
}

function routerText(name: string, platform: NodeJS.Platform, [owner, ...others]: readonly string[]): string {
  const ids = others.map((id) => `\`--agent ${id}\` in ${agentById(id).title}`);
  const lines = [
    "---",
    `name: ${name}`,
    `description: ${DESCRIPTION}`,
    "---",
    "",
    "More skills are installed than the skill list describes. To find the one for a task:",
    "",
    `1. Run \`skrt query --agent ${owner}\` with the task in a few English words. \`skrt\` may not be on the PATH, so use:`,
    "",
    "   ```",
    `   ${LAUNCHER} query --agent ${owner} "fill in a PDF form"`,
    "   ```",
    "",
    ...(platform === "win32" ? [`   If your shell has no \`~\`, as in cmd, use \`${CMD_LAUNCHER}\`.`] : []),
    ...(ids.length > 0 ? [`   Use ${ids.join(", ")}.`] : []),
    `2. Choose among the results by their descriptions. A score of ${CONFIDENT_FROM} or more is a likely fit. If none fits, go on without one.`,
    `3. Run \`${LAUNCHER} show PATH\` with the result's \`path\`, or read that file, and follow the skill.`,
    "",
    "`skrt connect` wrote this file, and `skrt disconnect` removes it.",
  ];
  return `${lines.join("\n")}\n`;
}

/** Returns the file of our router skill, if the agent has it. */
export function ownRouterSkill(context: AgentContext, control: ControlAdapter): string | undefined {
  return [ROUTER_SKILL, SECOND_ROUTER_SKILL]
    .map((name) => join(control.skillsFolder(context), name, SKILL_FILE))
    .find((file) => runsLauncher(context.reader.text(file) ?? ""));
}
