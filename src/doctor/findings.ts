import { bareName } from "../agents/common/rows";
import { isListed } from "../agents/visibility";
import { groupBy, sum } from "../base/collections";
import type { SkillLookup } from "../catalog/find-skill";
import type { AgentReport, SkillRow } from "./report";

export function findUnusedPlugins(rows: SkillRow[]): AgentReport["unusedPlugins"] {
  return [...groupBy(rows, ({ plugin }) => (plugin ? [plugin] : []))]
    .filter(([, members]) => members.some(isListed) && members.every((row) => row.uses === 0))
    .map(([id, members]) => ({
      id,
      skills: members.filter(isListed).length,
      tokens: sum(members, (row) => row.tokens),
    }))
    .sort((a, b) => b.tokens - a.tokens);
}

/** Finds the skills that the agent pays for twice: the same bytes under any name, or one name for different bytes. */
export function findDuplicates(rows: SkillRow[], skills: SkillLookup): AgentReport["duplicates"] {
  const listed = rows.filter((row) => isListed(row) && row.realPath !== "" && !row.ours);
  const contentOf = (row: SkillRow) => skills.at(row.realPath)?.hash ?? row.realPath;
  const copies = [...groupBy(listed, (row) => [contentOf(row)]).values()].filter((group) => group.length > 1);
  const namesakes = [...groupBy(listed, (row) => [bareName(row)]).values()].filter(
    (group) => group.length > 1 && new Set(group.map(contentOf)).size > 1,
  );
  return [...copies, ...namesakes].map((group, index) => ({
    name: [...new Set(group.map((row) => row.name))].join(" and "),
    paths: group.map((row) => row.path),
    identical: index < copies.length,
  }));
}
