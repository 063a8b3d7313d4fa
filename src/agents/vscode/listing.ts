import { type Element, elementListing, overflowToNames, unreplacedBuiltIns } from "../common/element-listing";
import { lastValueAt, positive, type Settings } from "../common/settings";
import type { AgentContext } from "../context";
import { copilotRenderer } from "../copilot/listing";
import type { Entry, Inventory, Renderer } from "../listing";
import { listingAdapter } from "../listing";
import { isListed } from "../visibility";
import { readVscodeSettings, usesCopilotHarness, vscodeVersion } from "./settings";

const BUDGET_SETTING = "chat.copilot.skillCharBudget";
const COPILOT_BUDGET = 30_000;
/** This budget counts the characters of whole entries, once the skill tool is on. */
const LOCAL_BUDGET = 15_000;
/** Of the twelve skills that Copilot Chat 0.79 brings, those that each harness lists by default, by description length. */
const COPILOT_BUILT_INS = { "record-video": 238 };
const LOCAL_BUILT_INS = { "agent-customization": 942 };
const UNSEEN = "Skills that extensions bring or that its menu disables are not seen.";

export const listing = listingAdapter(renderer, () => import("./inventory"), {
  checked: "1.151.0",
  inUse: vscodeVersion,
});

function renderer(context: AgentContext, inventory: Inventory): Renderer {
  const settings = readVscodeSettings(context);
  if (!usesCopilotHarness(settings)) return localRenderer(settings);
  return copilotRenderer(context, inventory, {
    characters: positive(lastValueAt(settings, BUDGET_SETTING)) ?? COPILOT_BUDGET,
    advice: (characters) => `"${BUDGET_SETTING}": ${characters}`,
    builtIns: COPILOT_BUILT_INS,
    estimate: `An estimate for VS Code's default chat, the Copilot harness. ${UNSEEN}`,
  });
}

function localRenderer(settings: Settings[]): Renderer {
  const hasBudget = lastValueAt(settings, "github.copilot.chat.skillTool.enabled") === true;
  const hasSkills = lastValueAt(settings, "chat.useAgentSkills") !== false;
  const estimate = `An estimate for VS Code's Local harness. ${UNSEEN}`;
  return (given) => {
    const entries = [...given, ...(hasSkills ? unreplacedBuiltIns(LOCAL_BUILT_INS, given) : [])];
    const elements = entries.filter(isListed).map(toElement);
    if (!hasBudget) return elementListing(entries, elements, { estimate });
    const text = overflowToNames(elements, LOCAL_BUDGET);
    return elementListing(entries, elements, { text, estimate, budget: { characters: LOCAL_BUDGET } });
  };
}

function toElement(entry: Entry): Element {
  const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const values = `<name>${escaped(entry.name)}</name>\n<description>${escaped(entry.description)}</description>`;
  return { entry, text: `<skill>\n${values}\n<file>${entry.path}</file>\n</skill>` };
}
