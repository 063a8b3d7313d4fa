import { count } from "../../../base/text";
import type { AgentReport, SkillRow } from "../../../library/display";
import { box, button, element, span } from "./dom";
import { send } from "./editor";

/** With more groups than this the list starts folded, so that it does not push the treemap out of sight. */
const OPEN_UP_TO = 3;

/** Returns each group of skills that compete for the same requests, with their uses and a way to keep just one. */
export function competingList({ agent, competing, history }: AgentReport): HTMLElement | undefined {
  if (competing.length === 0) return undefined;
  const member = (row: SkillRow, group: SkillRow[]) => {
    const others = () => group.filter((other) => other !== row && other.parkable).map(({ realPath }) => realPath);
    const canKeep = group.some((other) => other !== row && other.parkable);
    const name = button("link", row.name, () => send({ type: "open", path: row.path }));
    name.title = row.description;
    const keep = button("link", "Keep only this…", () => send({ type: "park", agent, paths: others() }));
    keep.ariaLabel = `Keep ${row.name} and park the rest of its group`;
    const uses = history.since === null ? "no history" : count(row.uses, "use");
    return box("", name, span("muted", ` ${uses}`, canKeep && " · "), canKeep && keep);
  };
  const groups = competing.map(({ skills, words }) =>
    element(
      "li",
      {},
      box("", ...skills.map((row) => member(row, skills))),
      span("muted", `Shared words: ${words.join(", ")}`),
    ),
  );
  return element(
    "details",
    { className: "competing", open: competing.length <= OPEN_UP_TO },
    element("summary", {}, `${count(competing.length, "group")} of competing skills`),
    element("ul", { className: "advice" }, ...groups),
  );
}
