import { agentById } from "../../src/agents";
import { visibilityWord } from "../../src/agents/visibility";
import type { Host } from "../../src/base/host";
import { Reader } from "../../src/cache/reader";
import { Documents } from "../../src/skills/documents";

/** What one agent's adapter makes of a scratch home. */
export async function listingOf(id: string, host: Host, model?: string) {
  const reader = new Reader(host.env);
  const context = { host, reader, documents: new Documents(reader) };
  const adapter = await agentById(id).listing();
  const inventory = await adapter.inventory(context);
  const render = adapter.renderer(context, inventory, { model });
  const listing = render(inventory.entries);
  const states = Object.fromEntries(
    inventory.entries.map((entry) => [
      entry.name,
      entry.disabledBy ? `disabled by ${entry.disabledBy}` : visibilityWord(entry),
    ]),
  );
  return { inventory, render, listing, states, problems: reader.problems };
}
