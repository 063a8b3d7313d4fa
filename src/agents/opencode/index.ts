import type { Agent } from "../agent";
import { opencodeHome } from "./home";

export const opencode: Agent = {
  id: "opencode",
  title: "OpenCode",
  homeFolder: opencodeHome,
  listing: async () => (await import("./listing")).listing,
  history: async () => (await import("./history")).history,
  control: async () => (await import("./control")).control,
  hook: async () => (await import("./hook")).hook,
};
