import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { App } from "../app";
import { pickAgents } from "../choose-agent";
import { inform, warn } from "../notices";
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

/** The status bar's tooltip shows a short plan whole, so a click there needs no dialog. */
export async function repair(app: App): Promise<void> {
  const { drift } = app.model.overview;
  if (drift?.repair?.isWhole) await apply(app, drift.repair);
  else if (drift && !drift.repair) warn(drift.reasons.join(" "));
  else await propose(app, { action: "apply" });
}

/** Once the user has edited the file, the status bar offers to apply it. */
export async function openSetup({ library }: App): Promise<void> {
  const file = await library.call("setupFile");
  if (existsSync(file)) await vscode.window.showTextDocument(vscode.Uri.file(file));
  else inform("There is no set-up yet. Parking a skill or connecting an agent makes one.");
}
