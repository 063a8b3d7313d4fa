import type { CommandRow } from "./command";

export const COMMANDS: readonly CommandRow[] = [
  { name: "query", alias: "q", summary: "Rank the skills for a request", load: () => import("./commands/query") },
  { name: "list", summary: "List every skill and the agents that load it", load: () => import("./commands/list") },
  { name: "show", summary: "Print a skill's path and text", load: () => import("./commands/show") },
  {
    name: "doctor",
    summary: "Show what each agent is sent, what it costs and what is used",
    load: () => import("./commands/doctor"),
  },
  { name: "check", summary: "Explain why a skill does not load or fire", load: () => import("./commands/check") },
  { name: "test", summary: "Run skills' trigger cases", load: () => import("./commands/test") },
  {
    name: "park",
    summary: "Take skills out of agents' listings, and keep routing to them",
    load: () => import("./commands/park"),
  },
  { name: "unpark", summary: "Put parked skills back", load: () => import("./commands/unpark") },
  { name: "disable", summary: "Keep skills from the model altogether", load: () => import("./commands/disable") },
  { name: "apply", summary: "Make the agents' files match your set-up", load: () => import("./commands/apply") },
  {
    name: "connect",
    summary: "Install the prompt hook and the router skill",
    load: () => import("./commands/connect"),
  },
  {
    name: "disconnect",
    summary: "Remove the hook and the router skill, and unpark",
    load: () => import("./commands/disconnect"),
  },
  { name: "undo", summary: "Take back the last plan", load: () => import("./commands/undo") },
  {
    name: "index",
    alias: "idx",
    summary: "Bring the index up to date, vectors included",
    load: () => import("./commands/index"),
  },
  {
    name: "status",
    alias: "st",
    summary: "Show settings, folders, the model and hooks",
    load: () => import("./commands/status"),
  },
  { name: "dir", summary: "Add, remove or list skill folders", load: () => import("./commands/dir") },
  { name: "pin", summary: "Add, remove or list pinned skills", load: () => import("./commands/pin") },
  { name: "smart-pin", alias: "sp", summary: "Suggest pins from real use", load: () => import("./commands/smart-pin") },
  { name: "learn", summary: "Show what routing has learned from your use", load: () => import("./commands/learn") },
  {
    name: "provider",
    alias: "prov",
    summary: "Set up an embedding provider",
    load: () => import("./commands/provider"),
  },
  {
    name: "source",
    alias: "src",
    summary: "Add, remove or list managed git sources",
    load: () => import("./commands/source"),
  },
  { name: "update", alias: "upd", summary: "Pull the managed sources", load: () => import("./commands/update") },
  { name: "hook", summary: "Offer skills for a prompt (agents run this)", load: () => import("./commands/hook") },
  { name: "version", summary: "Print the version", load: () => import("./commands/version") },
  {
    name: "help",
    summary: "Print this, or a command's usage",
    load: async () => (await import("./commands/help")).helpCommand(COMMANDS, findCommand),
  },
];

export function findCommand(word: string): CommandRow | undefined {
  return COMMANDS.find(({ name, alias }) => word === name || word === alias);
}
