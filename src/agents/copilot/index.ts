import type { Agent } from "../agent";
import { copilotHome } from "./home";

export const copilot: Agent = {
  id: "copilot",
  title: "Copilot CLI",
  homeFolder: copilotHome,
  listing: async () => (await import("./listing")).listing,
  history: async () => (await import("./history")).history,
  control: async () => (await import("./control")).control,
  hook: async () => (await import("./hook")).hook,
};
