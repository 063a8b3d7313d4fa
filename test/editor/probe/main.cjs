const { readFileSync, writeFileSync } = require("node:fs");
const { homedir } = require("node:os");
const { join } = require("node:path");
const vscode = require("vscode");

const given = (name) => JSON.parse(readFileSync(join(homedir(), name), "utf8"));
const record = (name, value) => writeFileSync(join(homedir(), name), JSON.stringify(value));

exports.activate = () => {
  vscode.commands.registerCommand("probe.configure", async () => {
    for (const [key, value] of Object.entries(given("new-settings.json"))) {
      await vscode.workspace.getConfiguration().update(key, value, true);
    }
    vscode.window.showInformationMessage("Configured");
  });
  vscode.commands.registerCommand("probe.askTool", async () => {
    const input = given("tool-input.json");
    const { content } = await vscode.lm.invokeTool("route_skill", { input });
    record("tool-result.json", content[0].value);
  });
  vscode.commands.registerCommand("probe.actAsClaude", () => {
    vscode.commands.registerCommand("claude-vscode.editor.open", (...args) => record("claude-chat.json", args));
    vscode.window.showInformationMessage("Acting as Claude Code");
  });
};
