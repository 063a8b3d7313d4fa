import { type Element, elementListing, overflowToNames } from "../common/element-listing";
import { lastValueAt } from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry, Renderer } from "../listing";
import { listingAdapter } from "../listing";
import { isListed } from "../visibility";
import { readVscodeSettings } from "./settings";

/** Characters of whole entries, once the skill tool is on. */
const BUDGET = 15_000;
const ESTIMATE =
  "An estimate from VS Code's documentation. Skills that extensions bring or its menu disables are not seen.";

export const listing = listingAdapter(renderer, () => import("./inventory"));

function renderer(context: AgentContext): Renderer {
  const hasBudget = lastValueAt(readVscodeSettings(context), "github.copilot.chat.skillTool.enabled") === true;
  return (entries) => {
    const elements = entries.filter(isListed).map(toElement);
    if (!hasBudget) return elementListing(entries, elements, { estimate: ESTIMATE });
    const text = overflowToNames(elements, BUDGET);
    return elementListing(entries, elements, { text, estimate: ESTIMATE, budget: { characters: BUDGET } });
  };
}

function toElement(entry: Entry): Element {
  const values = `<name>${entry.name}</name>\n<description>${entry.description}</description>\n<file>${entry.path}</file>`;
  return { entry, text: `<skill>\n${values}\n</skill>` };
}
