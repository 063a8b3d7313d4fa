import { dirname, join, relative } from "node:path";
import type { AgentContext } from "../agents/context";
import type { Inventory } from "../agents/listing";
import { isInside } from "../base/host";
import { shelfPath } from "../setup/state";
import { foldersUpward } from "../skills/walk";
import type { Config } from "../store/config";

export type Root = Inventory["roots"][number];

/** Agents that we only scan, which keep `.NAME/skills` in the home folder and in projects. */
const SCANNED_AGENTS = [
  "roo",
  "kilocode",
  "kiro",
  "factory",
  "continue",
  "augment",
  "junie",
  "trae",
  "qoder",
  "openhands",
  "cline",
  "kilo",
];
const OTHER_HOME_FOLDERS = [
  ".gemini/config/skills",
  ".gemini/antigravity-cli/skills",
  ".config/agents/skills",
  ".codeium/windsurf/skills",
  ".config/goose/skills",
  ".config/crush/skills",
  ".pi/agent/skills",
  ".config/devin/skills",
  ".openclaw/skills",
  ".hermes/skills",
  ...SCANNED_AGENTS.map((agent) => `.${agent}/skills`),
];
const ANTIGRAVITY_PLUGINS = ".gemini/config/plugins";

const OTHER_PROJECT_FOLDERS = [
  "agent",
  "windsurf",
  "goose",
  "crush",
  "pi",
  "clinerules",
  "devin",
  "hermes",
  ...SCANNED_AGENTS,
].map((agent) => `.${agent}/skills`);

/** Returns every folder to search, in order of precedence: the project's, nearest first, and then the user's. */
export function skillRoots(context: AgentContext, config: Config, inventories: readonly Inventory[]): Root[] {
  const { host, reader } = context;
  const agentRoots = inventories.flatMap(({ roots }) => roots);
  const projects = projectFolders(context);
  const plugins = join(host.home, ANTIGRAVITY_PLUGINS);
  const as = (scope: Root["scope"]) => (path: string) => ({ path, scope });
  // An agent that walks up through the home folder meets the user's folders there. They stay the user's.
  const usersOwn = new Set(agentRoots.filter(({ scope }) => scope === "user").map(({ path }) => path));
  // We search from the working folder up to the project's root, even where an agent looks at only one of those.
  const agentsOwn = agentRoots.filter(({ path, scope }) => scope === "project" && dirname(dirname(path)) === host.cwd);
  const inProjects = [...agentsOwn.map(({ path }) => relative(host.cwd, path)), ...OTHER_PROJECT_FOLDERS];
  const roots = [
    ...projects.flatMap((project) => inProjects.map((folder) => join(project, folder))).map(as("project")),
    ...config.skillDirs.filter((path) => projects.some((project) => isInside(project, path))).map(as("project")),
    ...agentRoots.filter(({ path, scope }) => scope === "project" && !usersOwn.has(path)),
    ...agentRoots.filter(({ scope }) => scope !== "project"),
    ...config.skillDirs.map(as("user")),
    ...OTHER_HOME_FOLDERS.map((folder) => join(host.home, folder)).map(as("user")),
    ...reader.list(plugins).map(({ name }) => as("plugin")(join(plugins, name, "skills"))),
    as("user")(shelfPath(host)),
  ];
  const taken = new Set(config.removedDirs);
  return roots.filter(({ path }) => !taken.has(path) && taken.add(path));
}

/** Outside a repository, the search stops below the home folder. */
function projectFolders({ host, reader }: AgentContext): string[] {
  return [host.cwd, ...(host.otherProjects ?? [])].flatMap((start) =>
    foldersUpward(reader, start).folders.filter((folder) => !isInside(folder, host.home)),
  );
}
