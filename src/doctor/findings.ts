import type { Skill } from "../catalog/skill";
import type { AgentReport, SkillRow } from "./report";
import { isOffered } from "./rows";

export function findUnusedPlugins(rows: SkillRow[]): AgentReport["unusedPlugins"] {
  return [...groupBy(rows, (row) => row.plugin)]
    .filter(([, members]) => members.some(isOffered) && members.every((row) => row.uses === 0))
    .map(([id, members]) => ({
      id,
      skills: members.filter(isOffered).length,
      tokens: members.reduce((sum, row) => sum + row.tokens, 0),
    }))
    .sort((a, b) => b.tokens - a.tokens);
}

/** Skills that the agent pays for twice: the same bytes under any name, or one name for different bytes. */
export function findDuplicates(rows: SkillRow[], skills: readonly Skill[]): AgentReport["duplicates"] {
  const hashes = new Map(skills.map(({ realPath, hash }) => [realPath, hash]));
  const offered = rows.filter((row) => isOffered(row) && row.realPath !== "");
  const contentOf = (row: SkillRow) => hashes.get(row.realPath) ?? row.realPath;
  const bareName = ({ name, plugin }: SkillRow) => (plugin ? name.slice(name.indexOf(":") + 1) : name);
  const copies = [...groupBy(offered, contentOf).values()].filter((group) => group.length > 1);
  const namesakes = [...groupBy(offered, bareName).values()].filter((group) => new Set(group.map(contentOf)).size > 1);
  return [...copies, ...namesakes].map((group, index) => ({
    name: [...new Set(group.map((row) => row.name))].join(" and "),
    paths: group.map((row) => row.path),
    identical: index < copies.length,
  }));
}

function groupBy(rows: SkillRow[], keyOf: (row: SkillRow) => string | undefined): Map<string, SkillRow[]> {
  const groups = new Map<string, SkillRow[]>();
  for (const row of rows) {
    const key = keyOf(row);
    if (key && !groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return groups;
}
