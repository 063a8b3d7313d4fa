import { join } from "node:path";
import type { AgentContext } from "../context";

export function geminiHome({ host, reader }: AgentContext): string {
  return join(reader.variable("GEMINI_CLI_HOME") ?? host.home, ".gemini");
}
