import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  join("training", "README.md"),
  ...readdirSync("docs", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];

it.each(PAGES)("%s links only to files and headings that exist", (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

it("leads from the README to every page", () => {
  const reached = new Set(["README.md"]);
  for (const page of reached) for (const { file } of linksOf(page)) if (PAGES.includes(file)) reached.add(file);
  expect(PAGES.filter((page) => !reached.has(page))).toEqual([]);
});

/** Returns the page's relative links and images. */
function linksOf(page: string): { file: string; anchor?: string }[] {
  const text = withoutCodeBlocks(page).replace(/`[^`\n]*`/g, "");
  return [...text.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

/** Returns the anchors that GitHub gives to the page's headings. */
function anchorsOf(page: string): string[] {
  return [...withoutCodeBlocks(page).matchAll(/^#+ (.*)/gm)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function withoutCodeBlocks(page: string): string {
  return readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");
}
