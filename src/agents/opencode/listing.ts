import { elementListing, elementsWithLocation, escapeXml, unreplacedBuiltIns } from "../common/element-listing";
import { sortedByName } from "../common/rows";
import { installedVersion } from "../common/version";
import type { AgentContext } from "../context";
import type { Renderer } from "../listing";
import { listingAdapter } from "../listing";
import { applyPermissions, readOpencodeSettings } from "./settings";

/** Description lengths in version 1.18.33. */
const BUILT_INS = { "customize-opencode": 386 };

export const listing = listingAdapter(renderer, () => import("./inventory"), {
  checked: "1.19.5",
  inUse: (context) => installedVersion(context, "opencode", "opencode-ai"),
});

function renderer(context: AgentContext): Renderer {
  const settings = readOpencodeSettings(context);
  return (given) => {
    const builtIns = unreplacedBuiltIns(BUILT_INS, given);
    applyPermissions(settings, builtIns);
    const entries = [...given, ...builtIns];
    const sorted = sortedByName(entries);
    return elementListing(
      entries,
      elementsWithLocation(sorted, (entry) => escapeXml(entry.path || "<built-in>")),
    );
  };
}
