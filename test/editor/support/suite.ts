import { existsSync } from "node:fs";
import type { Locator } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { createScratch, type Scratch } from "../../support/create-scratch";
import { claudeLines, daysAgo, jsonLines } from "../../support/transcripts";
import { type Editor, type EditorOptions, openEditor } from "./editor";
import { PATIENCE } from "./workbench";

export const SETTINGS = ".claude/settings.json";

/** Every way in which a skill's text might try to become an icon, a link or markup. */
export const HOSTILE = {
  name: "$(zap)[run](command:workbench.action.quit)<b>x</b>",
  description:
    'Zebra care. $(flame) [click](command:workbench.action.quit) [site](https://example.com) ![picture](x.png) <img src="x" onerror="alert(1)"> **bold** https://example.com',
};

/** One editor for all the tests of a file, since it takes seconds to start. They run in order and share the home. */
export function editorSuite(prepare: (home: Scratch) => unknown, options: EditorOptions = {}) {
  const home = createScratch("my home");
  const editor = {} as Editor;
  beforeAll(async () => {
    await prepare(home);
    Object.assign(editor, await openEditor(home, options));
    // Until the agents' figures are in, every view is still to be redrawn.
    await editor.statusBar.filter({ hasText: "tokens" }).waitFor();
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await editor.screenshot(task.name);
    await editor.page.keyboard.press("Escape");
    await editor.closeQuickInput();
    await editor.clearToasts();
  });
  afterAll(async () => {
    await editor.close?.();
    await home.remove();
  });
  return { home, editor };
}

/** Retries until the expectation that follows holds. */
export function eventually<T>(read: () => T | Promise<T>) {
  return expect.poll(read, { timeout: PATIENCE, interval: 100 });
}

export function textOf(source: Locator | (() => Promise<string>)) {
  const read = typeof source === "function" ? source : async () => (await source.allInnerTexts()).join("\n");
  return eventually(async () => (await read()).replaceAll("\u00a0", " ").replaceAll("\u200b", ""));
}

/** A JSON file of the home, or nothing while it is missing. */
export function jsonIn(home: Scratch, file: string) {
  return existsSync(home.path(file)) ? JSON.parse(home.read(file) || "null") : undefined;
}

/** An enabled plugin of Claude Code, `tools@market`, with these skills. */
export function writePlugin(home: Scratch, ...skills: string[]): void {
  const installPath = home.path(".claude/plugins/cache/market/tools/1.0.0");
  for (const name of skills) home.skill(name, "Sharpen a saw", { root: `${installPath}/skills` });
  home.write(".claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: { "tools@market": [{ scope: "user", installPath, version: "1.0.0" }] },
  });
  home.write(SETTINGS, { ...jsonIn(home, SETTINGS), enabledPlugins: { "tools@market": true } });
}

export function writeHostileSkill(home: Scratch): string {
  const { name, description } = HOSTILE;
  const text = `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\nSteps.\n`;
  return home.write(".claude/skills/hostile/SKILL.md", text);
}

/** Two months of Claude Code's history, with these uses two days ago. */
export function writeHistory(home: Scratch, uses: Record<string, number>): void {
  const calls = Object.entries(uses).flatMap(([name, times]) =>
    Array.from({ length: times }, () => claudeLines(daysAgo(2)).skillCall(name)),
  );
  home.write(".claude/projects/project/session.jsonl", jsonLines(claudeLines(daysAgo(60)).prompt("Hello"), ...calls));
}
