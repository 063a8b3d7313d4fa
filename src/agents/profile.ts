import { basename, dirname } from "node:path";
import { cacheName } from "../base/fingerprint";
import { type Host, shortPath } from "../base/host";
import { withForwardSlashes } from "../base/text";
import { Reader } from "../cache/reader";
import type { Agent } from "./agent";
import type { AgentContext } from "./context";

/**
 * Names the agent's home folder in use, as the set-up does: `claude` for the usual one, and a name like `claude@~/work`
 * for one that a variable like `CLAUDE_CONFIG_DIR` chooses. Each profile has its own set-up and its own history.
 */
export function profileOf(context: AgentContext, agent: Agent): string {
  return profileAt(context.host, agent, agent.homeFolder(context));
}

/** Returns the profile as a name for its files under `~/.skrt`. */
export function profileFileName(profile: string): string {
  return profile.replace(/@.*/s, (folder) => `@${cacheName([folder])}`);
}

export function profileAt(host: Host, agent: Agent, folder: string): string {
  const reader = new Reader({});
  const usual = agent.homeFolder({ host, reader });
  const canMove = Object.keys(reader.trail().variables).length > 0;
  if (!canMove || reader.realPath(folder) === reader.realPath(usual)) return agent.id;
  const short = withForwardSlashes(shortPath(host, folder)).replace(/\/$/, "");
  // Outside the home folder, the last two names tell profiles apart without spelling a path of this machine.
  return `${agent.id}@${short.startsWith("~") ? short : `${basename(dirname(folder))}/${basename(folder)}`}`;
}
