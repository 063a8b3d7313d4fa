import type { Agent } from "../../agents/agent";
import type { ListingAdapter } from "../../agents/listing";

/** An agent whose rules a skill is held to. */
export interface Judge {
  id: string;
  title: string;
  rules: ListingAdapter;
}

export function loadJudges(agents: readonly Agent[]): Promise<Judge[]> {
  return Promise.all(agents.map(async ({ id, title, listing }) => ({ id, title, rules: await listing() })));
}

export function idsOf(judges: readonly Judge[]): string[] {
  return judges.map(({ id }) => id);
}

/** Such as " Codex and Gemini CLI will not load it.", or nothing where no agent is concerned. */
export function saying(judges: readonly Judge[], predicate: string): string {
  const titles = judges.map(({ title }) => title);
  const last = titles.pop();
  return last ? ` ${titles.length > 0 ? `${titles.join(", ")} and ` : ""}${last} ${predicate}.` : "";
}
