import type { Agent } from "../agent";
import { geminiHome } from "./home";

export const gemini: Agent = {
  id: "gemini",
  title: "Gemini CLI",
  homeFolder: geminiHome,
  listing: async () => (await import("./listing")).listing,
  history: async () => (await import("./history")).history,
  control: async () => (await import("./control")).control,
  hook: async () => (await import("./hook")).hook,
};
