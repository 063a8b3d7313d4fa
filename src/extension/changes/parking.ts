import * as vscode from "vscode";
import { groupBy } from "../../base/collections";
import { count } from "../../base/text";
import { agentIdsOf, changesNothing } from "../../library/display";
import type { App } from "../app";
import type { SkillInAgent, SkillInfo } from "../child/overview";
import type { Proposal } from "../child/preview";
import { pickAgents, requireAgents } from "../choose-agent";
import { inform } from "../notices";
import { quickPickText } from "../plain-text";
import { keepsName } from "../skill-state";
import { type Alternatives, makePreview, propose, review } from "./plans";
import type { Selection } from "./selection";

type Target = Pick<SkillInfo, "realPath" | "inAgents" | "project">;
type SkillsProposal = Extract<Proposal, { action: "park" | "unpark" | "disable" }>;
type Parking = Extract<Proposal, { action: "park" }>;

export async function park(app: App, selection: Selection<Target>): Promise<void> {
  const agents = selection.agents ?? (await askAgents(app, selection.skills, "Park"));
  if (!agents) return;
  for (const skills of byProject(selection))
    await proposeParking(app, { action: "park", agents, ...asRequestFields(skills) }, skills);
}

/** Takes the names of parked skills out of the listing too. */
export async function hide(app: App, selection: Selection<Target>): Promise<void> {
  for (const skills of byProject(selection)) {
    const listing = skills.flatMap(({ inAgents }) => inAgents.filter(keepsName).map(({ agent }) => agent));
    await propose(app, {
      action: "park",
      hide: true,
      agents: selection.agents ?? [...new Set(listing)],
      ...asRequestFields(skills),
    });
  }
}

export async function disable(app: App, selection: Selection<Target>): Promise<void> {
  const agents = selection.agents ?? (await askAgents(app, selection.skills, "Disable"));
  if (!agents) return;
  for (const skills of byProject(selection)) {
    const request: SkillsProposal = { action: "disable", agents, ...asRequestFields(skills) };
    await propose(app, request, inThisProject(app, request));
  }
}

/** This also takes back our own disabling. A skill that was parked with its plugin brings the whole plugin back. */
export async function unpark(app: App, selection: Selection<Target>): Promise<void> {
  for (const skills of byProject(selection)) {
    const request: SkillsProposal = { action: "unpark", agents: selection.agents, ...asRequestFields(skills) };
    const preview = await makePreview(app, request);
    const alternatives = inThisProject(app, request);
    // What only this project has parked can be unparked only here.
    const isLocal = changesNothing(preview.plan) && Object.keys(alternatives).length > 0;
    const local = isLocal ? await makePreview(app, { ...request, inProject: true }) : undefined;
    await (local && !changesNothing(local.plan)
      ? review(app, local)
      : review(app, preview, isLocal ? {} : alternatives));
  }
}

/** The report passes its agent. It has already stated the period, so the user is not asked for one. */
export async function parkUnused(app: App, agent?: string): Promise<void> {
  requireAgents((await app.model.complete()).agents);
  const usual = await app.library.call("defaultUnusedDays");
  const unusedDays = agent ? usual : await askDays(usual);
  if (unusedDays) await proposeParking(app, { action: "park", agents: agent ? [agent] : undefined, unusedDays }, []);
}

export async function parkToFit(app: App): Promise<void> {
  const agents = await pickAgents((await app.model.complete()).agents, "Fit which agent's listing?");
  if (!agents) return;
  const typed = await vscode.window.showInputBox({
    title: "Fit the listing",
    prompt: "How many tokens may it cost? Leave this empty for the least that still describes every skill in use.",
    validateInput: (text) => (/^\s*([1-9]\d{0,6})?\s*$/.test(text) ? undefined : "Give a whole number, such as 4000."),
  });
  if (typed !== undefined)
    await proposeParking(app, { action: "park", agents, fit: { tokens: Number(typed) || undefined } }, []);
}

export async function parkPlugin(app: App): Promise<void> {
  const isOn = ({ reason, parked }: SkillInAgent) => !parked && reason !== "disabled";
  const plugin = await pickPlugin(app, isOn, "Park which plugin?", "No plugin with skills is enabled.");
  const request: SkillsProposal | undefined = plugin ? { action: "park", plugins: [plugin] } : undefined;
  if (request) await propose(app, request, inThisProject(app, request));
}

export async function unparkPlugin(app: App): Promise<void> {
  const plugin = await pickPlugin(app, ({ parked }) => parked, "Unpark which plugin?", "No plugin is parked.");
  const request: SkillsProposal | undefined = plugin ? { action: "unpark", plugins: [plugin] } : undefined;
  if (request) await propose(app, request, inThisProject(app, request));
}

export async function parkMatching(app: App): Promise<void> {
  const pattern = await vscode.window.showInputBox({
    title: "Park skills by pattern",
    prompt: "* stands for any text. The pattern also covers skills that you install later.",
    placeHolder: "marketing-*",
  });
  const agents = pattern?.trim() && (await pickAgents((await app.model.complete()).agents, "Park in which agent?"));
  if (pattern && agents) await proposeParking(app, { action: "park", agents, names: [pattern.trim()] }, []);
}

export async function followAgent(app: App): Promise<void> {
  const { agents } = await app.model.complete();
  if (agents.length < 2) return inform("Following takes two agents, and fewer were found.");
  const items = agents.map(({ agent, title }) => ({ agent, label: title }));
  const leader = await vscode.window.showQuickPick(items, { title: "Follow which agent's choices?" });
  const others = agents.filter(({ agent }) => agent !== leader?.agent);
  const followers = leader && (await pickAgents(others, `Which agent follows ${leader.label}?`));
  if (followers) await propose(app, { action: "park", agents: followers, follow: leader.agent });
}

async function pickPlugin(
  app: App,
  counts: (skill: SkillInAgent) => boolean,
  title: string,
  whenNone: string,
): Promise<string | undefined> {
  const { skills } = await app.model.complete();
  const byPlugin = groupBy(skills, (skill) => pluginsOf([{ ...skill, inAgents: skill.inAgents.filter(counts) }]));
  const items = [...byPlugin].map(([id, own]) => ({
    id,
    label: quickPickText(id),
    description: count(own.length, "skill"),
  }));
  if (items.length === 0) inform(whenNone);
  return items.length > 0 ? (await vscode.window.showQuickPick(items, { title }))?.id : undefined;
}

/** Returns a button that shows the same plan for the open project alone. */
function inThisProject(app: App, request: SkillsProposal): Alternatives {
  if (!vscode.workspace.workspaceFolders?.length || request.inProject) return {};
  return { "Only in this project…": () => propose(app, { ...request, inProject: true }) };
}

/**
 * A skill that the agent's own switch cannot park can go with its plugin or to the shelf, so those plans are offered
 * too.
 */
async function proposeParking(app: App, request: Parking, skills: readonly Target[]): Promise<void> {
  const preview = await makePreview(app, request);
  const patches = preview.plan.steps.flatMap(({ op, patch }) => (op === "add" && patch.kind === "parked" ? patch : []));
  const switched = new Set(patches.map((patch) => `${agentIdsOf(patch)} ${patch.path}`));
  const { agents } = request;
  const left = skills.filter(({ realPath, inAgents }) =>
    inAgents.some(({ agent, reason }) => {
      return agents?.includes(agent) && (reason ?? "budget") === "budget" && !switched.has(`${agent} ${realPath}`);
    }),
  );
  const alternatives: Alternatives = {};
  const plugins = pluginsOf(left, agents);
  if (plugins.length > 0) alternatives["Park the plugin…"] = () => propose(app, { action: "park", agents, plugins });
  const outsidePlugins = left.filter((skill) => pluginsOf([skill], agents).length === 0);
  if (outsidePlugins.length > 0) {
    const move = await makePreview(app, { action: "park", agents, move: true, ...asRequestFields(outsidePlugins) });
    if (!changesNothing(move.plan)) alternatives["Move to the shelf…"] = () => review(app, move);
  }
  const [only, ...more] = Object.values(alternatives);
  if (changesNothing(preview.plan) && only && more.length === 0) return only();
  if (patches.some(({ position }) => position === "name-only")) {
    alternatives["Hide names too…"] = () => propose(app, { ...request, hide: true });
  }
  await review(app, preview, { ...alternatives, ...(switched.size > 0 && inThisProject(app, request)) });
}

/** A skill that is unused in one agent may be in daily use in another, so with several the user chooses. */
function askAgents({ model }: App, skills: readonly Target[], verb: string): Promise<string[] | undefined> {
  const loading = new Set(skills.flatMap(({ inAgents }) => inAgents.map(({ agent }) => agent)));
  const agents = model.overview.agents.filter(({ agent }) => loading.has(agent));
  const shownFirst = agents.toSorted((a, b) => Number(b === model.agent) - Number(a === model.agent));
  return pickAgents(shownFirst, `${verb} in which agent?`);
}

async function askDays(usual: number): Promise<number | undefined> {
  const typed = await vscode.window.showInputBox({
    title: "Park unused skills",
    prompt: "Unused for how many days? You see the plan before anything changes.",
    value: String(usual),
    validateInput: (text) => (/^\s*[1-9]\d{0,3}\s*$/.test(text) ? undefined : "Give a whole number from 1 to 9999."),
  });
  return typed === undefined ? undefined : Number(typed);
}

/** A plan is made from within one folder, so a selection that spans several takes one for each. */
function byProject({ skills }: Selection<Target>): Target[][] {
  return [...groupBy(skills, ({ project = "" }) => [project]).values()];
}

function asRequestFields(skills: readonly Target[]): { names: string[]; project?: string } {
  return { names: skills.map(({ realPath }) => realPath), project: skills[0]?.project };
}

function pluginsOf(skills: readonly Target[], agents?: readonly string[]): string[] {
  const inAgents = skills.flatMap(({ inAgents }) => inAgents.filter(({ agent }) => agents?.includes(agent) ?? true));
  return [...new Set(inAgents.flatMap(({ plugin }) => plugin ?? []))];
}
