import { join, sep } from "node:path";
import { sum } from "../../base/collections";
import {
  type Element,
  elementListing,
  escapeXml,
  overflowToNames,
  unreplacedBuiltIns,
} from "../common/element-listing";
import { inDiscoveryOrder } from "../common/rows";
import { positive } from "../common/settings";
import type { AgentContext } from "../context";
import type { Entry, Inventory, Renderer } from "../listing";
import { listingAdapter } from "../listing";
import { isListed } from "../visibility";
import { applySwitch, customFolders, projectFolders, readCopilotSettings } from "./settings";

/** Description lengths in version 1.0.102. */
const BUILT_INS = { "customize-cloud-agent": 329, "github-pr-media": 216 };
const DEFAULT_BUDGET = 15_000;

export const listing = listingAdapter(renderer, () => import("./inventory"));

function renderer(context: AgentContext, inventory: Inventory): Renderer {
  const settings = readCopilotSettings(context);
  const characters = positive(context.reader.variable("SKILL_CHAR_BUDGET")) ?? DEFAULT_BUDGET;
  const custom = customFolders(context, settings);
  const { home } = context.host;
  const asProject = projectFolders(context).includes(home) ? [join(home, ".agents"), join(home, ".github")] : [];
  const location = ({ path, scope }: Entry) => {
    const isIn = (folders: string[]) => scope === "user" && folders.some((folder) => path.startsWith(folder + sep));
    return isIn(asProject) ? "project" : isIn(custom) ? "custom" : scope;
  };
  const toElement = (entry: Entry): Element => ({
    entry,
    text: [
      "<skill>",
      `  <name>${escapeXml(entry.name)}</name>`,
      `  <description>${entry.path ? escapeXml(entry.description) : entry.description}</description>`,
      `  <location>${location(entry)}</location>`,
      "</skill>",
    ].join("\n"),
  });

  return (entries) => {
    const builtIns = unreplacedBuiltIns(BUILT_INS, entries);
    applySwitch(settings, builtIns);
    const ordered = [...inDiscoveryOrder(entries, inventory), ...builtIns].filter(isListed);
    const elements = ["skill", "command"].flatMap((kind) => ordered.filter((one) => one.kind === kind)).map(toElement);
    const advice = `SKILL_CHAR_BUDGET=${sum(elements, ({ text }) => text.length + 1)}`;
    return elementListing([...entries, ...builtIns], elements, {
      text: overflowToNames(elements, characters),
      budget: { characters, advice },
    });
  };
}
