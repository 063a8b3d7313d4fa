import type { Agent } from "../agent";
import { claudeHome } from "./home";

export const claude: Agent = {
  id: "claude",
  title: "Claude Code",
  homeFolder: claudeHome,
  listing: async () => (await import("./listing")).listing,
  history: async () => (await import("./history")).history,
  control: async () => (await import("./control")).control,
  hook: async () => (await import("./hook")).hook,
};
