// Reads what the first release stored. It called a patch a claim, and knew nothing of set-ups, profiles or projects.
import { dirname } from "node:path";
import { agentById } from "../agents";
import type { AgentContext } from "../agents/context";
import type { Entry } from "../agents/listing";
import { profileAt, profileOf } from "../agents/profile";
import {
  AUTHOR_OFF,
  DORMANT,
  type EntryVisibility,
  FULL,
  NAME_ONLY,
  PLUGIN_OFF,
  SHADOWED,
  SWITCHED_OFF,
  UNREADABLE,
} from "../agents/visibility";
import type { JsonObject } from "../base/json";
import type { Change } from "../edits/change";
import type { Patch } from "./patch";

interface Claim extends Partial<Record<"key" | "agent" | "id" | "path" | "scope" | "status" | "statusBefore", string>> {
  kind: string;
  changes: Change[];
  byPath?: boolean;
  agents?: string[];
  entries?: { agent: string; entry: Entry & { status: string } }[];
}

const VISIBILITIES: Record<string, EntryVisibility> = {
  on: FULL,
  "name-only": NAME_ONLY,
  off: SWITCHED_OFF,
  manual: AUTHOR_OFF,
  "plugin-off": PLUGIN_OFF,
  shadowed: SHADOWED,
  dormant: DORMANT,
  unreadable: UNREADABLE,
};

/** Throws if the file has another shape. */
export function patchesOfFormat1(context: AgentContext, stored: JsonObject): Patch[] {
  const lists = ["others", "skills", "plugins", "shelved", "handed"];
  return lists.flatMap((list) => (stored[list] as unknown[]).map((claim) => patchOfClaim(context, claim)));
}

export function patchOfClaim(context: AgentContext, stored: unknown): Patch {
  const { key: _, agent, id, status, statusBefore, agents, entries, ...claim } = stored as Claim;
  const [first] = claim.changes;
  const file = first && "file" in first ? first.file : undefined;
  const isProjectSkill = claim.scope === "project" && claim.byPath;
  const isProjectFile = file?.endsWith(".local.json");
  // A settings file lies in the agent's folder, a hook file one level below it, and the router skill two.
  const depth = first?.kind !== "file" ? 1 : claim.kind === "router" ? 3 : 2;
  const profile = (id: string) =>
    file && !isProjectFile && !entries
      ? profileAt(context.host, agentById(id), ancestor(file, depth))
      : profileOf(context, agentById(id));
  return {
    ...claim,
    agents: (agents ?? (agent ? [agent] : [])).map(profile),
    ...(claim.kind === "handed" && { kind: "managed" }),
    ...(id && { name: id }),
    ...(status && { position: status, positionBefore: statusBefore }),
    ...(isProjectSkill && { project: claim.path?.replace(/[\\/](\.[^\\/]+[\\/])?(skills|commands)[\\/].*/, "") }),
    ...(file && isProjectFile && { project: ancestor(file, 2) }),
    ...(entries && {
      entries: entries.map(({ agent, entry: { status, ...entry } }) => ({
        agent,
        entry: { ...entry, ...VISIBILITIES[status] },
      })),
    }),
  } as Patch;
}

/** Format 1 did not record the home folder, but its shelf and its hook commands give it away. */
export function homeOfFormat1(text: string): string[] {
  const home = /"(?:to|command)":"'?((?:\/|\w:\\\\)[^"]*?)(?:\/|\\\\)\.skrt(?:\/|\\\\)(?:shelf|bin)\b/.exec(text)?.[1];
  return home ? [JSON.parse(`"${home}"`)] : [];
}

function ancestor(path: string, levels: number): string {
  return levels === 0 ? path : ancestor(dirname(path), levels - 1);
}
