// Retakes the screenshots: npm run package && npx tsx docs/images/make.ts BENCH_FOLDER
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { readSkills } from "../../bench/support/data";
import { type Editor, openEditor } from "../../test/editor/support/editor";
import { createScratch, type Scratch } from "../../test/support/create-scratch";
import { claudeLines, codexLines, daysAgo, jsonLines } from "../../test/support/transcripts";

/** The made-up user's habits, most frequent first. Each stands for the skills that it routes to. */
const HABITS = [
  "review my pull request",
  "ship a release",
  "find the root cause of this failing test",
  "write tests first for this feature",
  "design a landing page in React",
  "fix the failing CI checks on GitHub",
  "tune a slow Postgres query",
  "draw an architecture diagram",
  "merge PDF files",
  "deploy to Kubernetes",
  "check this code for security holes",
  "clean up a spreadsheet",
];
/** Closer to a desktop's than the default of a bare Linux machine. */
const FONT = "Inter, system-ui, sans-serif";
const REQUEST = "draw a diagram of our architecture";
const OWN_SKILL = `# Ship a release

1. Run the tests, and stop if one fails.
2. Raise the version, and move the changelog's new entries under it.
3. Tag the commit and push the tag.
4. Watch the pipeline until the package is published.`;
const THEMES = { light: "Light Modern", dark: "Dark Modern" };

async function main(benchFolder: string, output: string): Promise<void> {
  const home = createScratch();
  await furnish(home, benchFolder);
  const settings = {
    "window.commandCenter": false,
    "window.title": "project",
    "breadcrumbs.enabled": false,
    "chat.disableAIFeatures": true,
    "editor.wordWrap": "on",
    "workbench.statusBar.feedback.visible": false,
  };
  const editor = await openEditor(home, { settings, viewport: { width: 1280, height: 800 }, scale: 1.5 });
  try {
    await arrangeTree(editor);
    for (const [shade, theme] of Object.entries(THEMES)) {
      await editor.configure({ "workbench.colorTheme": theme });
      await editor.page.locator(`.monaco-workbench.${shade === "dark" ? "vs-dark" : "vs"}`).waitFor();
      await takeAll(editor, (name) => join(output, `${name}-${shade}.png`));
    }
  } finally {
    await editor.close();
    await home.remove();
  }
}

/** The library for Claude Code, a part of it for Codex too, and ten weeks of history. */
async function furnish(home: Scratch, benchFolder: string): Promise<void> {
  const installed = new Date(daysAgo(90));
  const library = readSkills(benchFolder).filter(({ library }) => library);
  mkdirSync(home.path(".codex/skills"), { recursive: true });
  for (const [at, { folder, text }] of library.entries()) {
    const path = home.write(`.claude/skills/${folder}/SKILL.md`, text);
    utimesSync(path, installed, installed);
    if (at % 16 === 7) symlinkSync(dirname(path), home.path(".codex/skills", `${folder}`));
  }
  const description =
    "Test, version, tag and publish a release of this project. Use when asked to ship or cut a release.";
  home.skill("ship-release", description, { root: "project/.claude/skills", body: OWN_SKILL });
  const input = HABITS.map((query) => `${JSON.stringify({ query })}\n`).join("");
  const { stdout } = await home.skrt(["query", "--batch"], { input });
  const answers: { results: { name: string; path: string }[] }[] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const used = [0, 1].flatMap((place) => answers.flatMap(({ results }) => results[place] ?? []));
  const usesOf = (rank: number) => Math.ceil(60 / (rank + 1.5));
  const idleDays = (rank: number) => 0.1 + rank * rank * 0.04;
  const counters = used.map(({ name }, rank) => [
    name,
    { usageCount: usesOf(rank), lastUsedAt: Date.parse(daysAgo(idleDays(rank))) },
  ]);
  home.write(".claude.json", { skillUsage: Object.fromEntries(counters) });
  const lines = used.flatMap(({ name, path }, rank) =>
    Array.from({ length: usesOf(rank) }, (_, use) => {
      const claude = claudeLines(daysAgo(idleDays(rank) + use * 1.3));
      return [...claude.skillCall(name, path), claude.reply(name, 9000 + ((rank * 7919 + use * 104_729) % 30_000))];
    }),
  );
  home.write(".claude/projects/project/work.jsonl", jsonLines(claudeLines(daysAgo(70)).prompt("Hello"), ...lines));
  home.write(".codex/sessions/rollout-work.jsonl", jsonLines(codexLines(daysAgo(50)).message("user", "Hello")));
  utimesSync(home.path(".codex/sessions/rollout-work.jsonl"), new Date(daysAgo(3)), new Date(daysAgo(3)));
  home.write(".skrt/config.json", { pinned: used.slice(0, 1).map(({ name }) => name) });
}

async function arrangeTree(editor: Editor): Promise<void> {
  const { page } = editor;
  await page.addStyleTag({ content: `.monaco-workbench { font-family: ${FONT} !important }` });
  await page.getByRole("tab", { name: "Skills" }).click();
  await editor.run("Skill Router: Sort skills by…");
  await editor.pick("Uses");
  await editor.run("Skill Router: Filter skills…");
  await editor.quickInput.getByPlaceholder("Words from a name").fill("test");
  await page.keyboard.press("Enter");
  await editor.quickInput.waitFor({ state: "hidden" });
  const { x = 0, width = 0 } = (await page.locator(".part.sidebar").boundingBox()) ?? {};
  await page.mouse.move(x + width, 400);
  await page.mouse.down();
  await page.mouse.move(500, 400);
  await page.mouse.up();
}

async function takeAll(editor: Editor, pathOf: (name: string) => string): Promise<void> {
  const { page } = editor;
  const take = async (name: string, clip?: { x: number; y: number; width: number; height: number } | null) => {
    await page.waitForTimeout(1500);
    await page.screenshot({ path: pathOf(name), clip: clip ?? undefined });
    execFileSync("pngquant", ["--force", "--strip", "--nofs", "--output", pathOf(name), pathOf(name)]);
  };

  await page.setViewportSize({ width: 1280, height: 620 });
  await editor.treeRow("ship-release").click();
  await page.locator(".codelens-decoration").first().waitFor();
  await editor.statusBar.hover();
  await editor.hover.hover();
  await take("tree");
  await page.setViewportSize({ width: 1280, height: 800 });

  await editor.run("View: Close All Editors");
  await editor.run("Skill Router: Route skill");
  await editor.quickInput.getByPlaceholder("Describe a task").fill(REQUEST);
  await page.waitForTimeout(3000);
  await page.mouse.move(0, 0);
  await take("route", await editor.quickInput.boundingBox());
  await page.keyboard.press("Escape");

  await editor.run("View: Toggle Primary Side Bar Visibility");
  await editor.statusBar.click();
  await editor.webview.getByRole("checkbox").first().waitFor({ state: "attached" });
  await editor.webview.locator("body").evaluate((body, font) => body.style.setProperty("font-family", font), FONT);
  await page.mouse.move(0, 0);
  await take("report");
  await page
    .locator(".tab.active")
    .getByRole("button", { name: /^Close/ })
    .click();
  await editor.run("View: Toggle Primary Side Bar Visibility");
}

const [benchFolder, output = "docs/images"] = process.argv.slice(2);
if (!benchFolder) throw new Error("Give the folder of the benchmark's data.");
void main(benchFolder, output);
