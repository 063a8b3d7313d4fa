import type { Discovery, ListingAdapter } from "../agents/listing";
import { andList } from "../base/text";

/** One thing wrong with a skill, and where it is. */
export interface Finding {
  /** Names the rule, such as `bom` or `name-folder`. */
  code: string;
  /** An error keeps the skill, or its description, from an agent. */
  severity: "error" | "warning";
  message: string;
  file: string;
  /** Lines and columns count from 1. Columns count UTF-16 units after any BOM, and `endColumn` is one past the last. */
  line: number;
  column: number;
  endColumn: number;
  /** The ids of the agents that it affects. */
  agents: string[];
  /** A fix is offered only where there is one right answer. */
  fix?: Fix;
}

/** Offsets are into the checked text, BOM included. */
export type Fix = { title: string; start: number; end: number; text: string } | { title: string; rename: string };

export interface CheckReport {
  /** How many skill files were looked at. */
  skills: number;
  /** The ids of the agents that they were checked for. */
  agents: string[];
  problems: Finding[];
  /** With a budget check, one for each agent that has a budget. */
  budgets: { agent: string; model: string | null; tokens: number; budgetTokens: number; cut: string[] }[];
}

/** Returns a finding about a whole file or folder. */
export function fileFinding(finding: Omit<Finding, "line" | "column" | "endColumn">): Finding {
  return { ...finding, line: 1, column: 1, endColumn: 1 };
}

/** How one agent finds, reads and lists skills. */
export interface AgentRules extends Discovery, Pick<ListingAdapter, "renderer"> {
  id: string;
  title: string;
}

export function idsOf(agents: readonly AgentRules[]): string[] {
  return agents.map(({ id }) => id);
}

/** Returns a sentence such as " Codex and Gemini CLI will not load it.", or "" when there are no agents. */
export function aboutAgents(agents: readonly AgentRules[], predicate: string): string {
  return agents.length > 0 ? ` ${andList(agents.map(({ title }) => title))} ${predicate}.` : "";
}
