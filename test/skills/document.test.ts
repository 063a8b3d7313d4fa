import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseDocument } from "../../src/skills/document";
import { MAX_FRONT_MATTER } from "../../src/skills/front-matter";

const framed = (yaml: string, body = "First line.\n") => `---\n${yaml}\n---\n${body}`;
const authored = (text: string) => parseDocument(text).authored;
const SEEDED = { seed: 1, numRuns: 500 };

describe("a description", () => {
  it.each([
    [">\n  Merge\n  files", "Merge files"],
    ["|-\n  Merge\n  ---\n  name: other", "Merge\n---\nname: other"],
    ["Merge\n  files", "Merge files"],
    ["\n  Merge files", "Merge files"],
    ['"Say \\"hi\\"" # a remark', 'Say "hi"'],
    ["Use when: merging", "Use when: merging"],
    ["\n  Use when: merging\n  Not for: images", "Use when: merging Not for: images"],
    ["See: the guide at\nhttps://example.com", "See: the guide at https://example.com"],
    ["[Beta] Merge files", "[Beta] Merge files"],
    ["[TODO: fill in]", "[TODO: fill in]"],
    ["'It's quoted'", "It's quoted"],
    ["\n  - Merge\n  - Split", "Merge, Split"],
    ["!!js/function 'function(){}'", "!!js/function 'function(){}'"],
    ["", "First line."],
  ])("written as %j", (written, description) => {
    expect(authored(framed(`name: pdf\ndescription: ${written}`))).toMatchObject({ name: "pdf", description });
  });

  it("is the body's first words where there is none", () => {
    expect(authored("\n---\n\n## Merging files\nSteps.").description).toBe("Merging files");
  });
});

describe("a name", () => {
  it.each(["2048", "007", "1.10", "0x1F", "12:30", "True", "2024-01-02"])("stays %s, as it is written", (name) => {
    expect(authored(framed(`name: ${name} # a remark\ndescription: x`)).name).toBe(name);
  });

  it.each([
    framed("metadata:\n  name: other"),
    framed("metadata:\n  name: other\ndescription: Use when: merging"),
    framed("__proto__:\n  name: other\ndescription: Use when: merging"),
    framed("description: x", "---\nname: other\n---\n"),
    "# Title\n---\nname: other\n---\n",
    "---js\n{\nname: 'other'\n}\n---\n",
  ])("is not taken from %j", (text) => {
    expect(authored(text).name).toBeUndefined();
  });
});

describe("front matter", () => {
  const clean = framed("name: pdf\ndescription: Merge files\ndisable-model-invocation: true");
  it.each([
    ["a BOM", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR alone", clean.replaceAll("\n", "\r")],
    ["a blank line before it", `\n${clean}`],
    ["spaces after each line", clean.replaceAll("\n", "  \n")],
    ["no closing rule", clean.replace("\n---\n", "\n\n")],
    ["longer rules", clean.replaceAll("---", "-----")],
    ["a language tag", clean.replace("---", "---yaml")],
    ["no space after the colons", clean.replaceAll(": ", ":")],
    ["full-width colons", clean.replaceAll(": ", "：")],
    ["a broken key among indented ones", clean.replace("name", "x: [a] [b]\nname").replace(/^(?=\w+.*:)/gm, "  ")],
    ["a broken key among quoted ones", clean.replace("name", 'x: [a] [b]\n"name"')],
    ["a field past byte 4096", clean.replace("name", `notes: ${"word ".repeat(2000)}\nname`)],
  ])("reads the same with %s", (_, text) => {
    expect(authored(text)).toEqual({ name: "pdf", description: "Merge files", whenToUse: "", modelInvocable: false });
  });

  it("is never run as code", () => {
    expect(authored("---js\n{ name: (globalThis.skillRan = 'ran') }\n---\nBody").description).toBe("Body");
    expect(globalThis).not.toHaveProperty("skillRan");
  });

  it("does not grow through aliases", () => {
    const levels = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`);
    const repeated = `long: &long ${"x".repeat(20_000)}\nwhen_to_use: [${Array(4000).fill("*long")}]`;
    const yaml = `a0: &a0 [x]\n${levels.join("\n")}\ndescription: *a30\n${repeated}`;
    for (const text of [framed(yaml), `---\n${yaml}`])
      expect(JSON.stringify(parseDocument(text)).length).toBeLessThan(6 * MAX_FRONT_MATTER);
  });

  it("is refused past its limit", () => {
    expect(() => parseDocument(framed(`description: ${"x".repeat(MAX_FRONT_MATTER)}`))).toThrow("front matter is over");
  });
});

describe("any file", () => {
  const pieces = ["---", "...", "\n", "\r\n", "\r", " ", "\t", "name", "description", ": ", ":", "- ", "\uFEFF", "<<"];
  const noise = fc
    .array(
      fc.oneof(fc.constantFrom(...pieces, ..."\"'[]{}&*!|>#?%@`\\"), fc.string({ unit: "grapheme", maxLength: 3 })),
    )
    .map((parts) => parts.join(""));

  it("gives a document that survives the cache", () => {
    const text = fc.oneof(
      noise,
      noise.map((yaml) => framed(`description: ${yaml}`)),
      noise.map((yaml) => `---\nname: ${yaml}`),
    );
    fc.assert(
      fc.property(text, (stored) => {
        const document = parseDocument(stored);
        expect(JSON.parse(JSON.stringify(document)).authored).toEqual(document.authored);
        expect(stored.startsWith(document.head)).toBe(true);
      }),
      SEEDED,
    );
  });

  it("keeps its name and description, whatever stands on another key's line", () => {
    const line = noise.map((text) => text.replace(/[\r\n"'[{]/g, ""));
    const words = fc.stringMatching(/^[a-z]{5,9}( [a-z]+:?){0,5} end$/);
    fc.assert(
      fc.property(line, words, fc.constantFrom("\n", "\r\n"), (other, description, lineEnd) => {
        const text = framed(`name: pdf\nother: ${other}\ndescription: ${description}`).replaceAll("\n", lineEnd);
        expect(authored(text)).toMatchObject({ name: "pdf", description });
      }),
      SEEDED,
    );
  });
});
