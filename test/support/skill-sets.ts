import { symlinkSync } from "node:fs";
import type { Scratch } from "./scratch";

type Box = Pick<Scratch, "write" | "skill" | "path">;

const WORDS =
  "merge split review <b> & deploy 'it' \"report\" chart résumé 整理资料 ログ 한국어 — ⚠️ 🚀 audit trace".split(" ");

/** Skills whose descriptions vary in length and script, the same on every run. */
export function writeManySkills(box: Box, root: string, count: number, prefix = "task"): string[] {
  return Array.from({ length: count }, (_, at) => {
    const words = Array.from({ length: 8 + ((at * 37) % 70) }, (_, word) => WORDS[(at + word * word) % WORDS.length]);
    const name = `${prefix}-${(at * 7919) % 10007}`;
    box.skill(name, `Use to ${words.join(" ")}.`, { root });
    return name;
  });
}

const framed = (name: string, yaml: string) => `---\nname: ${name}\n${yaml}\n---\n\n# Title\n\nFirst line.\n`;

const ODD_KEYS = {
  colon: "description: Use when: things happen",
  "colon-later": "description: one\n  two: three",
  "colon-last": "description: Use when:",
  star: "description: *bold* start",
  todo: "description: [TODO] later",
  unclosed: 'description: "never closed',
  comment: "description: C# and x #tag rest",
  rule: "description: before --- after",
  number: "description: 42",
  empty: "description:",
  list: "description: [a, b]",
  literal: "description: |\n  one\n  two\nlicense: MIT",
  folded: "description: >\n  one\n  two\n\n  three",
  markup: "description: <b> & \"q\" 'x'",
  invisible: 'description: "a\\u200bb\\tc ⚠️ d"',
  long: `description: ${"long ".repeat(400)}end`,
  twice: "description: one\ndescription: two",
  capital: "Description: capital",
  "other-key": "description: fine\nx: [a] [b]",
  tabs: "description: fine\nmetadata:\n\ta: b",
  hint: "description: fine\nargument-hint: [file]",
  when: "description: fine\nwhen_to_use: on request",
  manual: "description: fine\ndisable-model-invocation: true",
  "manual-yes": "description: fine\ndisable-model-invocation: yes",
  waiting: "description: fine\npaths: [src/**]",
};

/** Skill files as people really save them, by folder name. */
export const ODD_SKILLS: Record<string, string> = {
  ...Object.fromEntries(Object.entries(ODD_KEYS).map(([name, yaml]) => [name, framed(name, yaml)])),
  bom: `\uFEFF${framed("bom", "description: fine")}`,
  crlf: framed("crlf", "description: fine").replaceAll("\n", "\r\n"),
  "crlf-colon": framed("crlf-colon", "description: a: b").replaceAll("\n", "\r\n"),
  "blank-first": `\n${framed("blank-first", "description: fine")}`,
  bare: "# Only a body\n",
  nothing: "",
  nameless: "---\ndescription: fine\n---\n",
  renamed: framed("other-name", "description: fine"),
  spaced: framed("L Other_Name", "description: fine"),
  "takes-command": framed("compact", "description: fine"),
  "long-name": framed("n".repeat(70), "description: fine"),
};

/** `ODD_SKILLS`, and skills in the odd places where people put them. */
export function writeOddSkills(box: Box, root: string): void {
  for (const [name, text] of Object.entries(ODD_SKILLS)) box.write(`${root}/${name}/SKILL.md`, text);
  box.skill("grouped", "Two folders down.", { root: `${root}/group` });
  box.skill("inner", "Inside another skill.", { root: `${root}/crlf` });
  box.skill("Upper_case", "Sorts apart.", { root });
  box.skill("linked", "Its folder is a link.", { root: "store" });
  symlinkSync(box.path("store/linked"), box.path(root, "linked"), "junction");
  box.write(`${root}/linked-file/notes.txt`, "");
  symlinkSync(
    box.skill("linked-file", "Its file is a link.", { root: "store" }),
    box.path(root, "linked-file/SKILL.md"),
  );
  symlinkSync(box.path("store/gone"), box.path(root, "gone"), "junction");
}
