import { it } from "vitest";
import { DAY_MS } from "../../src/base/time";
import { logPrompt } from "../../src/usage/offers/log";
import { claudeLines, daysAgo, jsonLines } from "../support/transcripts";
import { editorSuite, eventually, jsonIn, SETTINGS, textOf } from "./support/suite";

const { home, editor } = editorSuite(async (home) => {
  const offers = ["taken", "<b>ignored"].map((name) => {
    const path = home.skill(name, `The ${name} one. `.repeat(30));
    return { name, path, realPath: path, score: 70 };
  });
  home.write(".skrt/config.json", { embedder: "off" });
  await home.skrt(["park", "taken", "<b>ignored", "--agent", "claude", "--yes"]);
  for (let days = 1; days <= 5; days++) {
    logPrompt({ ...home.host, now: () => Date.now() - days * DAY_MS }, "claude", `s${days}`, { text: "Two.", offers });
    const load = claudeLines(daysAgo(days - 0.01)).skillCall("taken", offers[0].path);
    home.write(`.claude/projects/app/s${days}.jsonl`, jsonLines(load));
  }
});

it("gives a skill's offers in its tooltip", async () => {
  await editor.page.getByRole("tab", { name: "Skills" }).click();
  await textOf(() => editor.tooltipOf(editor.treeRow("taken"))).toContain("5 offers, 5 taken");
});

it("shows the totals, 30 days and the latest offers, with names as text", async () => {
  await editor.run("Skill Router: Show report");
  await textOf(editor.webview.locator(".offer-totals")).toMatch(
    /5 prompts received.*10 offers.*5 taken.*tokens saved/s,
  );
  await eventually(() => editor.webview.locator(".day").count()).toBe(30);
  await eventually(() => editor.webview.locator(".day .taken").count()).toBe(5);
  await textOf(editor.webview.locator(".offer-list")).toMatch(/<b>ignored.*70.*1 day ago.*ignored/s);
  await editor.screenshot("offers");
});

it("disables a skill that is always ignored with one button", async () => {
  const button = editor.webview.getByRole("button", { name: "Disable…" });
  await button.click();
  await editor.apply("Disable 1 skill");
  await button.waitFor({ state: "detached" });
  await eventually(() => jsonIn(home, SETTINGS).skillOverrides["<b>ignored"]).toBe("off");
});
