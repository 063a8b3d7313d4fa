import { join } from "node:path";
import { foldersUpward } from "../../skills/walk";
import type { AgentContext } from "../agent";
import { jsonc, readSettings, type Settings } from "../common/settings";
import { opencodeHome } from "./home";

const FILE_NAMES = ["opencode.json", "opencode.jsonc"];

/** The user's own files, existing or not, in rising precedence. */
export function opencodeGlobalFiles(context: AgentContext): string[] {
  return ["config.json", ...FILE_NAMES].map((name) => join(opencodeHome(context), name));
}

/** The folders, besides its home, that can hold settings, skills and plugins. */
export function opencodeFolders({ host, reader }: AgentContext): { path: string; scope: "user" | "project" }[] {
  const own = join(host.home, ".opencode");
  const projects = foldersUpward(reader, host.cwd).folders.map((folder) => join(folder, ".opencode"));
  return [
    ...projects.filter((path) => path !== own).map((path) => ({ path, scope: "project" as const })),
    ...[own, reader.variable("OPENCODE_CONFIG_DIR") ?? []].flat().map((path) => ({ path, scope: "user" as const })),
  ];
}

/** Every settings file, in rising precedence. */
export function readOpencodeSettings(context: AgentContext): Settings[] {
  const { host, reader } = context;
  const folders = [
    ...foldersUpward(reader, host.cwd).folders.reverse(),
    ...opencodeFolders(context).map(({ path }) => path),
  ];
  const files = [
    ...opencodeGlobalFiles(context),
    reader.variable("OPENCODE_CONFIG") ?? [],
    ...folders.flatMap((folder) => FILE_NAMES.map((name) => join(folder, name))),
  ];
  return files.flat().map((path) => readSettings(context, path, jsonc({ allowTrailingComma: true })));
}
