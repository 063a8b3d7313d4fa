import type { Agent } from "../../agents/agent";
import type { AgentContext } from "../../agents/context";
import type { ControlAdapter } from "../../agents/control";
import type { Inventory } from "../../agents/listing";
import { profileOf } from "../../agents/profile";
import type { Catalog } from "../../catalog/catalog";

/** One agent, with what planning needs to know of it. */
export interface AgentView {
  agent: Agent;
  /** How the set-up names it. */
  profile: string;
  control: ControlAdapter;
  inventory: Inventory;
}

export async function openView(
  context: AgentContext,
  agent: Agent,
  catalog: Pick<Catalog, "inventory">,
): Promise<AgentView> {
  const [control, inventory] = [await agent.control(), await catalog.inventory(agent.id)];
  return { agent, profile: profileOf(context, agent), control, inventory };
}
