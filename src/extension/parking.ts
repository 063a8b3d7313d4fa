import * as vscode from "vscode";
import { changesNothing, type PlanRequest } from "../parking/plan";
import { count } from "../store/wording";
import type { App } from "./app";
import type { AgentInfo, SkillInfo } from "./child/overview";
import { inform, warn } from "./notices";
import { pickText } from "./plain-text";
import { type Alternatives, apply, makePreview, propose, review } from "./plans";

type Target = Pick<SkillInfo, "realPath" | "standings">;

export interface Selection<Skill = Target> {
  skills: Skill[];
  /** Given when the place where they were chosen says which agents are meant. */
  agents?: string[];
}

type ParkRequest = Extract<PlanRequest, { action: "park" }>;

export async function park(app: App, selection: Selection): Promise<void> {
  const agents = selection.agents ?? (await askAgents(app, selection.skills, "Park"));
  if (agents) await proposeParking(app, { action: "park", agents, names: pathsOf(selection) }, selection.skills);
}

export async function disable(app: App, selection: Selection): Promise<void> {
  const agents = selection.agents ?? (await askAgents(app, selection.skills, "Disable"));
  if (agents) await propose(app, { action: "disable", agents, names: pathsOf(selection) });
}

/** Also takes back our own disabling. A skill that was parked with its plugin can only come back with it. */
export async function unpark(app: App, selection: Selection): Promise<void> {
  const { agents, skills } = selection;
  const preview = await makePreview(app, { action: "unpark", agents, names: pathsOf(selection) });
  const plugins = pluginsOf(
    skills.filter(({ standings }) => standings.some(({ parked }) => parked)),
    agents,
  );
  if (changesNothing(preview.plan) && plugins.length > 0) await propose(app, { action: "unpark", agents, plugins });
  else await review(app, preview);
}

export async function parkUnused(app: App, agent?: string): Promise<void> {
  const unusedDays = await app.library.call("defaultUnusedDays");
  await proposeParking(app, { action: "park", agents: agent ? [agent] : undefined, unusedDays }, []);
}

export async function parkPlugin(app: App): Promise<void> {
  const { skills } = await app.model.complete();
  const listed = skills.filter(({ standings }) => standings.some(({ parked }) => !parked));
  const items = pluginsOf(listed).map((id) => {
    const own = listed.filter(({ standings }) => standings.some(({ plugin }) => plugin === id));
    return { id, label: pickText(id), description: count(own.length, "skill") };
  });
  if (items.length === 0) return inform("No plugin with skills is enabled.");
  const choice = await vscode.window.showQuickPick(items, { title: "Park which plugin?" });
  if (choice) await propose(app, { action: "park", plugins: [choice.id] });
}

export async function connect(app: App): Promise<void> {
  const { agents } = await app.model.complete();
  if (agents.length === 0) return inform("No agent was found on this machine. Start one once, then try again.");
  const chosen = await pickAgents(agents, "Connect which agent?");
  if (chosen) await propose(app, { action: "connect", agents: chosen });
}

export async function disconnect(app: App): Promise<void> {
  const connected = (await app.model.complete()).agents.filter(({ hook }) => hook.connected);
  if (connected.length === 0) return propose(app, { action: "disconnect" });
  const chosen = await pickAgents(connected, "Disconnect which agent?");
  if (chosen) await propose(app, { action: "disconnect", agents: chosen });
}

/** The status bar shows the plan in its tooltip, and says so with `previewed`. */
export async function repair(app: App, origin?: unknown): Promise<void> {
  const { stranded } = app.model.overview;
  if (origin !== "previewed" || !stranded) await propose(app, { action: "repair" });
  else if (stranded.repair) await apply(app, stranded.repair.plan);
  else warn(stranded.reasons.join(" "));
}

/** What an agent's own switch cannot park goes with its plugin or to the shelf, and the user sees that plan too. */
async function proposeParking(app: App, request: ParkRequest, skills: readonly Target[]): Promise<void> {
  const preview = await makePreview(app, request);
  const claims = preview.plan.steps.flatMap(({ op, claim }) => (op === "add" && claim.kind === "parked" ? claim : []));
  const switched = new Set(claims.map(({ agent, path }) => `${agent} ${path}`));
  const { agents } = request;
  const left = skills.filter(({ realPath, standings }) =>
    standings.some(({ agent, reason }) => {
      return agents?.includes(agent) && (reason ?? "budget") === "budget" && !switched.has(`${agent} ${realPath}`);
    }),
  );
  const alternatives: Alternatives = {};
  const plugins = pluginsOf(left, agents);
  if (plugins.length > 0) alternatives["Park the plugin…"] = () => propose(app, { action: "park", agents, plugins });
  const loose = left.filter((skill) => pluginsOf([skill], agents).length === 0);
  if (loose.length > 0) {
    const move = await makePreview(app, { action: "park", agents, names: pathsOf({ skills: loose }), move: true });
    if (!changesNothing(move.plan)) alternatives["Move to the shelf…"] = () => review(app, move);
  }
  const [only, ...more] = Object.values(alternatives);
  if (changesNothing(preview.plan) && only && more.length === 0) return only();
  if (claims.some(({ status }) => status === "name-only")) {
    alternatives["Hide names too…"] = () => propose(app, { ...request, hide: true });
  }
  await review(app, preview, alternatives);
}

/** A skill that is unused in one agent may be in daily use in another, so with several the user chooses. */
async function askAgents({ model }: App, skills: readonly Target[], verb: string): Promise<string[] | undefined> {
  const loading = new Set(skills.flatMap(({ standings }) => standings.map(({ agent }) => agent)));
  const agents = model.overview.agents.filter(({ agent }) => loading.has(agent));
  if (agents.length <= 1) return agents.map(({ agent }) => agent);
  const shownFirst = agents.toSorted((a, b) => Number(b === model.agent) - Number(a === model.agent));
  return pickAgents(shownFirst, `${verb} in which agent?`);
}

async function pickAgents(agents: readonly AgentInfo[], title: string): Promise<string[] | undefined> {
  const ids = agents.map(({ agent }) => agent);
  if (ids.length === 1) return ids;
  const each = agents.map(({ agent, title, hook }) => {
    return { label: title, description: hook.connected ? "connected" : "", ids: [agent] };
  });
  return (await vscode.window.showQuickPick([...each, { label: "All of these", ids }], { title }))?.ids;
}

function pathsOf({ skills }: Selection): string[] {
  return skills.map(({ realPath }) => realPath);
}

function pluginsOf(skills: readonly Target[], agents?: readonly string[]): string[] {
  const standings = skills.flatMap(({ standings }) => standings.filter(({ agent }) => agents?.includes(agent) ?? true));
  return [...new Set(standings.flatMap(({ plugin }) => plugin ?? []))];
}
