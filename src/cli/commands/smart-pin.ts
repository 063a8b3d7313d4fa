import type { Host } from "../../base/host";
import { andList, count, oneLine } from "../../base/text";
import { ago } from "../../library/display";
import { suggestPins } from "../../library/doctor";
import { addPins } from "../../library/settings";
import { ask } from "../ask";
import { parseFlags } from "../command";
import { print } from "../terminal";

export const usage = `Usage: skrt smart-pin [--apply]

Suggests up to 7 pins: the installed skills that your agents use most. It only adds pins, and sends nothing anywhere.

  -a, --apply  Pin them without asking`;

export async function run(args: string[], host: Host): Promise<void> {
  const { flags } = parseFlags(args, { apply: { type: "boolean", short: "a" } }, 0);
  const suggestions = await suggestPins(host);
  if (suggestions.length === 0)
    return print("Nothing to suggest: no agent's history shows a use of an installed skill that is not pinned.");

  print("Suggested pins, from real use:");
  for (const [index, { name, relevance, uses, agents, lastUsed }] of suggestions.entries()) {
    const last = lastUsed === null ? "" : `, last ${ago(lastUsed, host.now())}`;
    print(
      `  ${index + 1}. ${oneLine(name)} (relevance ${relevance}): ${count(uses, "use")} in ${andList(agents)}${last}`,
    );
  }
  // Enter accepts, but the end of input is no answer.
  const answer = flags.apply ? "y" : await ask("Pin them? [Y/n] ");
  if (answer === undefined || !/^(y|yes)?$/i.test(answer.trim())) return print("No pins were changed.");
  const added = await addPins(
    host,
    suggestions.map(({ name }) => name),
  );
  print(`Pinned ${count(added.length, "skill")}.`);
}
