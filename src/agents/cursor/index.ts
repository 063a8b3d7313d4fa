import type { Agent } from "../agent";
import { cursorHome } from "./home";

export const cursor: Agent = {
  id: "cursor",
  title: "Cursor",
  homeFolder: cursorHome,
  listing: async () => (await import("./listing")).listing,
  history: async () => (await import("./history")).history,
  control: async () => (await import("./control")).control,
  hook: async () => (await import("./hook")).hook,
};
