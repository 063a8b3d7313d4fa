import { sum } from "../../base/collections";
import { type Element, elementListing, escapeXml, estimateTokens, unreplacedBuiltIns } from "../common/element-listing";
import { sortedByName } from "../common/rows";
import { installedVersion } from "../common/version";
import type { AgentContext } from "../context";
import type { Entry, Renderer } from "../listing";
import { listingAdapter } from "../listing";
import { isListed } from "../visibility";
import { applySwitches, LEVELS, readQwenSettings } from "./settings";

/** Description lengths in version 0.24.4. */
const BUILT_INS = {
  batch: 202,
  "browser-use": 98,
  "computer-use": 170,
  dataviz: 273,
  "extension-creator": 425,
  "goal-draft": 514,
  loop: 248,
  "new-app": 295,
  "qc-helper": 333,
  review: 676,
  simplify: 297,
  stuck: 223,
  "workflow-authoring": 293,
  "workflow-creator": 219,
};
/** Past this size, descriptions shrink to their first line. Nothing else is cut, so it is not a budget. */
const TRIMMED_FROM = 8000;

export const listing = listingAdapter(renderer, () => import("./inventory"), {
  checked: "0.24.4",
  inUse: (context) => installedVersion(context, "qwen", "@qwen-code/qwen-code"),
});

function renderer(context: AgentContext): Renderer {
  const settings = readQwenSettings(context);
  return (given) => {
    const builtIns = unreplacedBuiltIns(BUILT_INS, given);
    applySwitches(settings, builtIns);
    const entries = [...given, ...builtIns];
    const elements = sortedByName(entries.filter(isListed)).map((entry): Element => {
      const whole = entry.whenToUse ? `${entry.description} \u2014 ${entry.whenToUse}` : entry.description;
      return { entry, text: elementText(entry, whole) };
    });
    if (sum(elements, ({ text }) => text.length + 1) - 1 > TRIMMED_FROM) elements.forEach(trim);
    return elementListing(entries, elements, { tokensOf: (text) => Math.ceil(estimateTokens(text, 0.25, 1.5)) });
  };
}

function trim(element: Element): void {
  const { entry } = element;
  const firstLine = (entry.description.split("\n", 1)[0] ?? "").trim();
  if (firstLine === entry.description && !entry.whenToUse) return;
  const text = elementText(entry, firstLine);
  if (entry.whenToUse || firstLine !== entry.description.trim())
    element.reduced = { shown: "cut", text, description: firstLine };
  else element.text = text;
}

function elementText({ name, scope }: Entry, description: string): string {
  const level = LEVELS[scope];
  const described = `<description>\n${escapeXml(description)} (${level})\n</description>`;
  return `<skill>\n<name>\n${escapeXml(name)}\n</name>\n${described}\n<location>\n${level}\n</location>\n</skill>`;
}
