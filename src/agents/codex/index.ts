import type { Agent } from "../agent";
import { codexHome } from "./home";

export const codex: Agent = {
  id: "codex",
  title: "Codex",
  homeFolder: codexHome,
  listing: async () => (await import("./listing")).listing,
  history: async () => (await import("./history")).history,
  control: async () => (await import("./control")).control,
  hook: async () => (await import("./hook")).hook,
};
