import type { Agent } from "../agent";
import { qwenHome } from "./home";

export const qwen: Agent = {
  id: "qwen",
  title: "Qwen Code",
  homeFolder: qwenHome,
  listing: async () => (await import("./listing")).listing,
  history: async () => (await import("./history")).history,
  control: async () => (await import("./control")).control,
  hook: async () => (await import("./hook")).hook,
};
