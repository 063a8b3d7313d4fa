import { agentById } from "../../src/agents";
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
  const statuses = Object.fromEntries(inventory.entries.map(({ name, status }) => [name, status]));
  return { inventory, render, listing, statuses, problems: reader.problems };
}
