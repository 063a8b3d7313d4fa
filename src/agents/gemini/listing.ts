import { dirname, join } from "node:path";
import { elementListing, elementsWithLocation, estimateTokens, unreplacedBuiltIns } from "../common/element-listing";
import { installedVersion, programPath } from "../common/version";
import type { AgentContext } from "../context";
import type { Entry, Renderer } from "../listing";
import { listingAdapter } from "../listing";
import { applySwitches, readGeminiSettings } from "./settings";

/** Description lengths in version 0.61.0. */
const BUILT_INS = { "skill-creator": 230, "antigravity-support": 273 };
const USUAL_BUNDLE = "/usr/local/lib/node_modules/@google/gemini-cli/bundle";

export const listing = listingAdapter(renderer, () => import("./inventory"), {
  checked: "0.72.0",
  inUse: (context) => installedVersion(context, "gemini", "@google/gemini-cli"),
});

function renderer(context: AgentContext): Renderer {
  const settings = readGeminiSettings(context);
  const bundle = installedBundle(context);
  const location = (entry: Entry) => entry.path || join(bundle, "builtin", entry.name, "SKILL.md");
  return (entries) => {
    const builtIns = unreplacedBuiltIns(BUILT_INS, entries);
    applySwitches(settings, builtIns);
    return elementListing([...entries, ...builtIns], elementsWithLocation([...builtIns, ...entries], location), {
      tokensOf,
    });
  };
}

/** The built-ins' entries spell out where the client is installed. */
function installedBundle(context: AgentContext): string {
  const program = programPath(context, "gemini");
  return program?.endsWith(".js") ? dirname(program) : USUAL_BUNDLE;
}

/** This is the client's own formula. */
function tokensOf(text: string): number {
  return Math.floor(estimateTokens(text, 0.33, 1.5));
}
