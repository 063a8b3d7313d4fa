import type { Agent } from "../agents/agent";
import type { Discovery, ListingAdapter } from "../agents/listing";
import { andList } from "../base/text";

/** An agent whose rules a skill is held to. */
export interface Judge extends Discovery, Pick<ListingAdapter, "renderer"> {
  id: string;
  title: string;
}

export function loadJudges(agents: readonly Agent[]): Promise<Judge[]> {
  return Promise.all(
    agents.map(async ({ id, title, listing }) => {
      const { renderer, discovery } = await listing();
      const { rules, inventory } = await discovery();
      return { id, title, rules, inventory, renderer };
    }),
  );
}

export function idsOf(judges: readonly Judge[]): string[] {
  return judges.map(({ id }) => id);
}

/** Such as " Codex and Gemini CLI will not load it.", or nothing where no agent is concerned. */
export function saying(judges: readonly Judge[], predicate: string): string {
  return judges.length > 0 ? ` ${andList(judges.map(({ title }) => title))} ${predicate}.` : "";
}
