import type { App } from "../app";
import { pickAgents } from "../choose-agent";
import { warn } from "../notices";
import { apply, propose } from "./plans";

export async function connect(app: App): Promise<void> {
  const agents = await pickAgents((await app.model.complete()).agents, "Connect which agent?");
  if (agents) await propose(app, { action: "connect", agents });
}

export async function disconnect(app: App): Promise<void> {
  const connected = (await app.model.complete()).agents.filter(({ hook }) => hook.connected);
  if (connected.length === 0) return propose(app, { action: "disconnect" });
  const agents = await pickAgents(connected, "Disconnect which agent?");
  if (agents) await propose(app, { action: "disconnect", agents });
}

/** The status bar shows the plan in its tooltip, and says so with `previewed`. */
export async function repair(app: App, origin?: unknown): Promise<void> {
  const { stranded } = app.model.overview;
  if (origin !== "previewed" || !stranded) await propose(app, { action: "repair" });
  else if (stranded.repair) await apply(app, stranded.repair.plan);
  else warn(stranded.reasons.join(" "));
}
