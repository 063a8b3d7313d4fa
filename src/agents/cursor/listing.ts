import { join } from "node:path";
import { isYes, textField } from "../../skills/document";
import { MAX_DEPTH, type WalkRules } from "../../skills/walk";
import { frameOf, RULE_LINES } from "../common/agent-yaml";
import { type Element, elementListing } from "../common/element-listing";
import { faultsAmong, type Reading, type SkillFile } from "../common/reading";
import { isListed } from "../common/rows";
import { isHidden, Survey, shadowLater } from "../common/survey";
import type { Entry, Inventory, Listing, ListingAdapter, ScanContext } from "../listing";
import { cursorHome } from "./home";

const walk: WalkRules = {
  depth: MAX_DEPTH,
  nested: true,
  skipFolder: (name) => isHidden(name) || name === "node_modules",
};
const FOLDERS = [".cursor", ".agents", ".claude", ".codex"];
const ESTIMATE = "An estimate from Cursor's documentation. It shortens a long listing at a size that is not published.";

export const listing: ListingAdapter = { walk, read, listsNamesakes: true, inventory, renderer: () => render };

/** A skill whose description cannot be read still loads, with its path alone. */
function read(file: SkillFile): Reading {
  const frame = frameOf(file, RULE_LINES);
  const fields = frame?.fields;
  const description = textField(fields?.description)?.trim() ?? "";
  return {
    name: textField(fields?.name) || file.folder,
    description,
    faults: faultsAmong({
      "front-matter": !frame,
      yaml: frame && !fields,
      "description-missing": fields && !description,
    }),
    loads: true,
    manual: isYes(fields?.["disable-model-invocation"]),
  };
}

function inventory(context: ScanContext): Inventory {
  const { home, cwd, otherProjects = [] } = context.host;
  const survey = new Survey(context, listing);
  for (const base of [cwd, ...otherProjects, home])
    for (const folder of FOLDERS)
      survey.add(survey.root(join(base, folder, "skills"), base === home ? "user" : "project"));
  survey.add(survey.root(join(cursorHome(context), "skills-cursor"), "builtin"));
  // Entries go by path, and no precedence among equal names is documented.
  shadowLater(survey.inventory.entries, "realPath");
  return survey.inventory;
}

function render(entries: readonly Entry[]): Listing {
  const elements = entries
    .filter(isListed)
    .map(
      (entry): Element => ({ entry, text: `<agent_skill fullPath="${entry.path}">${entry.description}</agent_skill>` }),
    );
  const estimate = elementListing(entries, elements, { estimate: ESTIMATE });
  for (const row of estimate.rows) if (row.shown === "full" && !row.entry.description) row.shown = "name";
  return estimate;
}
