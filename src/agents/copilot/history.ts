import { join } from "node:path";
import type { HistoryAdapter } from "../history";
import { fileRead, numberAt, SHELL_MARKERS, type Sign, shellReads, textAt } from "../history-signs";
import { copilotHome } from "./home";
import { readToolEvent } from "./tool-events";

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: [[join(copilotHome(context), "session-state"), "*"]],
    markers: ["kill.in", ...SHELL_MARKERS],
    read(line, log) {
      if (textAt(line, "type") !== "skill.invoked") return readToolEvent(line, log, signsOf);
      const name = textAt(line, "data", "name");
      log.use({ id: `${textAt(line, "id")} ${log.at} ${name}`, at: log.at, name, path: textAt(line, "data", "path") });
    },
  }),
};

/** The `skill` tool is left out: `skill.invoked` follows each call of it that works. */
function signsOf(tool: string, input: unknown): Sign[] {
  if (tool === "view") return fileRead(textAt(input, "path"), { firstLine: numberAt(input, "view_range", "0") });
  return tool === "bash" || tool === "powershell" ? shellReads(textAt(input, "command")) : [];
}
