import { join } from "node:path";
import { stringAt } from "../common/settings";
import type { AgentContext } from "../context";
import { readToolEvent } from "../copilot/history";
import type { HistoryAdapter } from "../history";
import { fileRead, numberAt, SHELL_MARKERS, type Sign, shellReads } from "../history-signs";
import { applicationData } from "./settings";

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

function dataFolders(context: AgentContext): string[] {
  const { host } = context;
  const applications = applicationData(context);
  return [
    join(applications, "Code"),
    join(applications, "Code - Insiders"),
    join(host.home, ".vscode-server", "data"),
    join(host.home, ".vscode-server-insiders", "data"),
  ];
}
