import { isAbsolute, join } from "node:path";
import type { AgentContext } from "../../agents/context";
import type { Entry } from "../../agents/listing";
import { groupBy } from "../../base/collections";
import { foldersUpward, SKILL_FILE } from "../../skills/walk";
import type { SwitchClaim } from "./plan";

/**
 * Finds the `SKILL.md` in one of `projects` that a switch by name would hit along with an entry. It goes by folder
 * names in any agent's skills folder, which spares a full scan of each project and errs on the safe side.
 */
export function namesakesIn(
  { host, reader }: AgentContext,
  projects: readonly string[],
): (entry: Entry, claim: SwitchClaim) => string | undefined {
  const folders = projects.flatMap((project) => {
    if (!isAbsolute(project) || !reader.exists(project)) return [];
    const { folders, inRepository } = foldersUpward(reader, project);
    return (inRepository ? folders : [project]).filter((folder) => folder !== host.home);
  });
  const roots = [...new Set(folders)].flatMap((folder) =>
    reader.list(folder).flatMap(({ name }) => (name.startsWith(".") ? join(folder, name, "skills") : [])),
  );
  const skills = roots.flatMap((root) => reader.list(root).map(({ name }) => ({ root, name })));
  const byName = groupBy(skills, ({ name }) => [name.toLowerCase()]);
  return (entry, { byPath }) =>
    byName
      .get(entry.name.toLowerCase())
      ?.map(({ root, name }) => join(root, name, SKILL_FILE))
      .find((path) => !byPath && reader.exists(path) && reader.realPath(path) !== entry.realPath);
}
