import { join } from "node:path";
import type { AgentContext } from "../agent";
import { stringAt } from "../common/settings";
import { readToolEvent } from "../copilot/tool-events";
import type { HistoryAdapter } from "../history";
import { fileRead, numberAt, SHELL_MARKERS, type Sign, shellReads } from "../history-signs";

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: dataFolders(context).map((data) => [
      join(data, "User", "workspaceStorage"),
      "*",
      "github.copilot-chat",
      "transcripts",
    ]),
    markers: ['kill"', ...SHELL_MARKERS],
    read: (line, log) => readToolEvent(line, log, signsOf),
  }),
};

function signsOf(tool: string, input: unknown): Sign[] {
  if (tool === "skill") return [{ name: stringAt(input, "skill") ?? stringAt(input, "name") }];
  if (tool === "run_in_terminal") return shellReads(stringAt(input, "command"));
  if (!/read_?file$|^view$/i.test(tool)) return [];
  return fileRead(stringAt(input, "filePath") ?? stringAt(input, "path"), { firstLine: numberAt(input, "startLine") });
}

function dataFolders({ host, reader }: AgentContext): string[] {
  const byPlatform: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(host.home, "Library", "Application Support"),
    win32: reader.variable("APPDATA") ?? join(host.home, "AppData", "Roaming"),
  };
  const applications = byPlatform[host.platform] ?? reader.variable("XDG_CONFIG_HOME") ?? join(host.home, ".config");
  return [
    join(applications, "Code"),
    join(applications, "Code - Insiders"),
    join(host.home, ".vscode-server", "data"),
    join(host.home, ".vscode-server-insiders", "data"),
  ];
}
