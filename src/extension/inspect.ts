import type { App } from "./app";
import { pickAgent } from "./choose-agent";
import { inform, whileBusy } from "./notices";
import { showText } from "./text-tab";

/** The very text that an agent is sent. */
export async function showListing({ library, model }: App, agent?: unknown): Promise<void> {
  const { agents } = await model.complete();
  const chosen = agents.find((each) => each.agent === agent) ?? (await pickAgent(agents, "Whose listing?"));
  if (!chosen) return;
  const text = await whileBusy("Reading the listing", library.call("listingText", chosen.agent));
  if (text === "") return inform(`${chosen.title} is sent no skills.`);
  await showText(`${chosen.title} listing`, text);
}

export async function showStatus({ library }: App): Promise<void> {
  await showText("Status", await whileBusy("Reading the status", library.call("statusText")));
}
