import fc from "fast-check";
import { expect, it } from "vitest";
import { escapeMarkdown, quickPickText, shortLine, withoutLinks } from "../../src/extension/plain-text";

const pieces = ["$(", "zap", ")", "\\", "[", "]", "(", "command:x", "<b>", "*", "\n", "\u202e", "\u001b", "😀", " "];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));
const holds = (property: (text: string) => void) =>
  fc.assert(
    fc.property(hostile, (text) => void property(text)),
    { seed: 7, numRuns: 500 },
  );

it("cuts to one line without splitting a character", () => {
  expect(shortLine("a\r\n\tb\u202ec")).toBe("a bc");
  expect(shortLine("😀".repeat(9), 3)).toBe("😀😀…");
});

it("escapes every icon, and leaves other shell text as it is", () => {
  holds((text) => expect(quickPickText(text)).not.toMatch(/(?<!\\)\$\([a-z]+\)/));
  expect(quickPickText("cd $(pwd) && $(ls -l)")).toBe("cd \\$(pwd) && $(ls -l)");
});

it("leaves no link for a notification to find", () => {
  holds((text) => expect(withoutLinks(text)).not.toContain("]("));
});

it("escapes all of Markdown's punctuation, and loses no text", () => {
  holds((text) => {
    expect(escapeMarkdown(text).replace(/\\./g, "")).not.toMatch(/[$()[\]<>*:\\]/);
    expect(escapeMarkdown(text).replace(/\\(.)/g, "$1")).toBe(shortLine(text));
  });
});
