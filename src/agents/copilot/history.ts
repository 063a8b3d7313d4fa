import { join } from "node:path";
import { listAt, stringAt } from "../common/settings";
import type { HistoryAdapter } from "../history";
import { fileRead, numberAt, SHELL_MARKERS, type Sign, shellReads } from "../history-signs";
import { copilotHome } from "./home";
import { readToolEvent } from "./tool-events";

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: [[join(copilotHome(context), "session-state"), "*"]],
    markers: ["kill.in", ...SHELL_MARKERS],
    read(line, log) {
      if (stringAt(line, "type") !== "skill.invoked") return readToolEvent(line, log, signsOf);
      const name = stringAt(line, "data", "name");
      log.use({
        id: `${stringAt(line, "id")} ${log.at} ${name}`,
        at: log.at,
        name,
        path: stringAt(line, "data", "path"),
      });
    },
  }),
};

/** The `skill` tool is left out: `skill.invoked` follows each call of it that works. */
function signsOf(tool: string, input: unknown): Sign[] {
  if (tool === "view")
    return fileRead(stringAt(input, "path"), { firstLine: numberAt(listAt(input, "view_range")[0]) });
  return tool === "bash" || tool === "powershell" ? shellReads(stringAt(input, "command")) : [];
}
