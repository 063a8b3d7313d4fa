import { dirname, join } from "node:path";
import { isInside } from "../../base/host";
import type { AgentContext } from "../context";
import { harnessSessions } from "../copilot/history";
import type { HistoryAdapter, Transcripts } from "../history";
import { applicationData } from "./settings";

const STARTED_BY_VSCODE = /^(last_)?client_name: ["']?vscode/m;

export const history: HistoryAdapter = {
  transcripts(context) {
    const { reader } = context;
    const harness = harnessSessions(context);
    const isHarnessSession = (path: string) => harness.places.some(([root]) => isInside(root, path));
    const local = dataFolders(context).map((data): Transcripts["places"][number] => [
      join(data, "User", "workspaceStorage"),
      "*",
      "github.copilot-chat",
      "transcripts",
    ]);
    return {
      ...harness,
      places: [...local, ...harness.places],
      // The Copilot harness keeps VS Code's sessions among those of Copilot CLI, and records which program started
      // each.
      accepts: (path) =>
        !isHarnessSession(path) || STARTED_BY_VSCODE.test(reader.text(join(dirname(path), "workspace.yaml")) ?? ""),
    };
  },
};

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
