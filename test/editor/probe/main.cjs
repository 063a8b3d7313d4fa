const { readFileSync, writeFileSync } = require("node:fs");
const { homedir } = require("node:os");
const { join } = require("node:path");
const vscode = require("vscode");

const record = (name, value) => writeFileSync(join(homedir(), name), JSON.stringify(value));

exports.activate = () => {
  vscode.commands.registerCommand("probe.askTool", async () => {
    const input = JSON.parse(readFileSync(join(homedir(), "tool-input.json"), "utf8"));
    const { content } = await vscode.lm.invokeTool("route_skill", { input });
    record("tool-result.json", content[0].value);
  });
  vscode.commands.registerCommand("probe.actAsClaude", () => {
    vscode.commands.registerCommand("claude-vscode.editor.open", (...args) => record("claude-chat.json", args));
    vscode.window.showInformationMessage("Acting as Claude Code");
  });
};
