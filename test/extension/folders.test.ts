import { mkdirSync } from "node:fs";
import { beforeEach, expect, it, vi } from "vitest";

import { addFolder, addSource } from "../../src/extension/setup/folders";
import { scratch } from "../support/scratch";

const window = vi.hoisted(() => ({
  showOpenDialog: vi.fn(),
  showInputBox: async ({ value }) => value,
  showWarningMessage: vi.fn(),
  withProgress: (_options, work) => work(),
}));
vi.mock("vscode", () => ({ window, ProgressLocation: {} }));
beforeEach(() => void window.showWarningMessage.mockReset());

const CASES = [
  { command: addFolder, args: ["dir", "add"], key: "skill_dirs", warning: "has no skills yet" },
  { command: addSource, args: ["source", "add", "plain"], key: "sources", warning: "is not a git checkout" },
];

it.each(CASES)("saves and warns as skrt $args does, and offers Undo", async ({ command, args, key, warning }) => {
  const home = scratch();
  mkdirSync(home.path("plain"));
  const saved = () => JSON.parse(home.read(".skrt/config.json"))[key] ?? [];
  const calls = await import("../../src/extension/child/worker-calls");
  const app = { library: { call: async (name, ...rest) => calls[name](home.host, ...rest) }, model: { refresh() {} } };
  let press: (button: string) => void;
  window.showOpenDialog.mockResolvedValue([{ fsPath: home.path("plain") }]);
  window.showWarningMessage.mockReturnValue(
    new Promise((resolve) => {
      press = resolve;
    }),
  );
  await command(app);
  expect(window.showWarningMessage).toHaveBeenCalledWith(expect.stringContaining(warning), "Undo");
  const byEditor = saved();

  press("Undo");
  await vi.waitFor(() => expect(JSON.stringify(saved())).not.toContain("plain"), { timeout: 20_000 });
  expect((await home.skrt([...args, home.path("plain")])).stderr).toContain(warning);
  expect(saved()).toEqual(byEditor);
});
