import { join, sep } from "node:path";
import { sum } from "../../base/collections";
import {
  type Element,
  elementListing,
  escapeXml,
  overflowToNames,
  unreplacedBuiltIns,
} from "../common/element-listing";
import { findInTranscripts, newestTranscripts } from "../common/recent-transcripts";
import { discoveryOrder } from "../common/rows";
import { positive, stringAt } from "../common/settings";
import { installedVersion, parseVersion } from "../common/version";
import type { AgentContext } from "../context";
import type { Entry, Inventory, Renderer } from "../listing";
import { listingAdapter } from "../listing";
import { isListed } from "../visibility";
import { copilotHome } from "./agent";
import { applySwitch, customFolders, projectFolders, readCopilotSettings } from "./settings";

/** Description lengths in version 1.0.102. */
const BUILT_INS = { "customize-cloud-agent": 329, "github-pr-media": 216 };
const DEFAULT_BUDGET = 15_000;

export const listing = listingAdapter(renderer, () => import("./inventory"), {
  checked: "1.0.102",
  inUse: copilotVersion,
});

/** The options that differ between the two programs that start the Copilot harness: the CLI itself, and VS Code. */
interface HarnessOptions {
  characters: number;
  /** Returns the setting that makes room for this many characters. */
  advice(characters: number): string;
  builtIns?: Record<string, number>;
  estimate?: string;
}

function renderer(context: AgentContext, inventory: Inventory): Renderer {
  return copilotRenderer(context, inventory, {
    characters: positive(context.reader.variable("SKILL_CHAR_BUDGET")) ?? DEFAULT_BUDGET,
    advice: (characters) => `SKILL_CHAR_BUDGET=${characters}`,
  });
}

export function copilotRenderer(context: AgentContext, inventory: Inventory, options: HarnessOptions): Renderer {
  const { characters, estimate } = options;
  const settings = readCopilotSettings(context);
  const custom = customFolders(context, settings);
  const { home } = context.host;
  const asProject = projectFolders(context).includes(home) ? [join(home, ".agents"), join(home, ".github")] : [];
  const location = ({ path, scope }: Entry) => {
    const isIn = (folders: string[]) => scope === "user" && folders.some((folder) => path.startsWith(folder + sep));
    return isIn(asProject) ? "project" : isIn(custom) ? "custom" : scope;
  };
  const toElement = (entry: Entry): Element => ({
    entry,
    text: `<skill>
  <name>${escapeXml(entry.name)}</name>
  <description>${entry.path ? escapeXml(entry.description) : entry.description}</description>
  <location>${location(entry)}</location>
</skill>`,
  });
  const inDiscoveryOrder = discoveryOrder(inventory);

  return (entries) => {
    const builtIns = unreplacedBuiltIns({ ...options.builtIns, ...BUILT_INS }, entries);
    applySwitch(settings, builtIns);
    const ordered = [...inDiscoveryOrder(entries), ...builtIns].filter(isListed);
    const elements = ["skill", "command"].flatMap((kind) => ordered.filter((one) => one.kind === kind)).map(toElement);
    const advice = options.advice(sum(elements, ({ text }) => text.length + 1));
    return elementListing([...entries, ...builtIns], elements, {
      text: overflowToNames(elements, characters),
      budget: { characters, advice },
      estimate,
    });
  };
}

/** The CLI updates itself outside its npm package, so a transcript knows better than the `PATH`. */
function copilotVersion(context: AgentContext): string | undefined {
  const sessions = join(copilotHome(context), "session-state");
  const folders = context.reader.list(sessions).map(({ name }) => join(sessions, name));
  const recorded = findInTranscripts(newestTranscripts(context.reader, folders), "start", '"copilotVersion"', (event) =>
    parseVersion(stringAt(event, "data", "copilotVersion")),
  );
  return recorded ?? installedVersion(context, "copilot", "@github/copilot");
}
