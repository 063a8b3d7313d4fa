import { UserError } from "../base/errors";
import type { Host } from "../base/host";
import type { Command } from "./command";

const ALIASES = new Map([
  ["rm", "remove"],
  ["ls", "list"],
  ["st", "status"],
]);

/** Runs a command whose first word chooses what it does, such as `pin add`. */
export function runAction(actions: Record<string, Command["run"]>, [word, ...args]: string[], host: Host) {
  const name = ALIASES.get(word ?? "") ?? word;
  const action = Object.entries(actions).find(([known]) => known === name)?.[1];
  if (action) return action(args, host);
  const choices = `Choose from: ${Object.keys(actions).join(", ")}.`;
  throw new UserError(word === undefined ? `An action is missing. ${choices}` : `Unknown action "${word}". ${choices}`);
}

export function missing(what: string): never {
  throw new UserError(`${what} is missing. Add --help to see the usage.`);
}
