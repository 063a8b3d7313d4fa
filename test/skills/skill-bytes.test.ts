import fc from "fast-check";
import { expect, it } from "vitest";
import { readAuthoredFields } from "../../src/skills/authored-fields";
import { splitFrontMatter } from "../../src/skills/front-matter";
import { SkillBytes } from "../../src/skills/skill-bytes";

const LINES = [
  "---\n",
  "---\r\n",
  "---",
  "\n",
  "# \n",
  "name: é\n",
  "表 words\n",
  "a\rb",
  "x".repeat(700),
  "\n".repeat(700),
];

it("finds the body and the first line that decoding the whole file does", () => {
  const part = fc.constantFrom(...LINES.map((line) => Buffer.from(line)), Buffer.of(0xe9));
  const opening = fc.constantFrom("", "---\n", "\uFEFF---\r\n").map((text) => Buffer.from(text));
  const sameAsText = fc.property(opening, fc.array(part, { maxLength: 25, size: "max" }), (first, rest) => {
    const bytes = Buffer.concat([first, ...rest]);
    const [file, text] = [new SkillBytes(bytes), bytes.toString()];
    expect(file.body().toString()).toBe(text.slice(splitFrontMatter(text).bodyStart));
    expect(readAuthoredFields(file.start, {})).toEqual(readAuthoredFields(text, {}));
  });
  fc.assert(sameAsText, { seed: 1, numRuns: 500 });
});
