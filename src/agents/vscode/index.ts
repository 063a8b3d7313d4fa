import type { Agent } from "../agent";
import { vscodeHome } from "./home";

export const vscode: Agent = {
  id: "vscode",
  title: "Copilot in VS Code",
  homeFolder: vscodeHome,
  listing: async () => (await import("./listing")).listing,
  history: async () => (await import("./history")).history,
  control: async () => (await import("./control")).control,
  hook: async () => (await import("./hook")).hook,
};
