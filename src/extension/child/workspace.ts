import { homedir } from "node:os";
import { type Host, processHost } from "../../base/host";
import { realPathOf } from "../../base/read-file";

/** Returns the host of a window with these folders. */
export function hostFor(projects: readonly string[]): Host {
  // Agents and terminals see these paths with links resolved, and on Windows with the drive's letter in capitals.
  const [cwd = homedir(), ...otherProjects] = projects.map(realPathOf);
  const host = processHost(cwd, __dirname);
  // A window with one folder must look like a terminal in that folder, to share its index.
  return otherProjects.length > 0 ? { ...host, otherProjects } : host;
}

/** Most agents see only the folder that they start in, which for `host` is the window's active folder. */
export function startedIn(host: Host, project: string): Host {
  const otherProjects = [host.cwd, ...(host.otherProjects ?? [])].filter((folder) => folder !== project);
  return { ...host, cwd: project, otherProjects };
}
