import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { parse as parseToml } from "@decimalturn/toml-patch";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { describe, expect, it } from "vitest";
import type { Scaffold, SettingChange } from "../../src/edits/change";
import { editorFor } from "../../src/edits/editors";
import { JsonDocument } from "../../src/edits/json-document";
import { updateFile } from "../../src/edits/update-file";
import { scratch } from "../support/scratch";

const RUNS = { seed: 6, numRuns: 400 };
const json = { file: "settings.json", syntax: "jsonc" } as const;
const HOOK = { hooks: [{ command: "/home/a/.skrt/bin/skrt hook", timeout: 5 }] };
const JSON_CHANGES: SettingChange[] = [
  { ...json, kind: "key", at: ["overrides", "pdf"], value: "name-only" },
  { ...json, kind: "key", at: ["overrides", "a"], value: "off" },
  { ...json, kind: "item", at: ["skills", "disabled"], value: "pdf" },
  { ...json, kind: "item", at: ["skills", "disabled"], value: 'q"é' },
  { ...json, kind: "item", at: ["hooks", "Prompt"], value: HOOK },
];
const TOML_CHANGES = ["/a/SKILL.md", "C:\\b é\\SKILL.md", '/"c"/SKILL.md'].map(
  (path): SettingChange => ({
    kind: "item",
    file: "config.toml",
    syntax: "toml",
    at: ["skills", "config"],
    value: { path, enabled: false },
  }),
);

/** Each edit opens the text afresh, as separate plans do. */
function fileWith(text: string | undefined) {
  const scaffolds: Scaffold[] = [];
  const file = {
    text,
    async edit(op: "add" | "remove", change: SettingChange) {
      const editor = (await editorFor(change))(file.text, scaffolds);
      const done = editor[op](change) as SettingChange;
      file.text = editor.text();
      return done;
    },
  };
  return file;
}

/** Settings as people write them: any indentation, comments anywhere, trailing commas, CRLF, a BOM. */
const jsonText = fc
  .record({
    indent: fc.constantFrom("  ", "    ", "\t", ""),
    eol: fc.constantFrom("\n", "\r\n"),
    bom: fc.constantFrom("", "\uFEFF"),
    end: fc.constantFrom("", "\n", "\n\n// end\n"),
    noise: fc.infiniteStream(fc.nat(7)),
    settings: fc.record(
      {
        model: fc.string(),
        overrides: fc.dictionary(fc.constantFrom("a", "b", "c"), fc.constant("on")),
        skills: fc.record({ disabled: fc.subarray(["x", "y"]), other: fc.integer() }, { requiredKeys: [] }),
        hooks: fc.record(
          { Prompt: fc.subarray([{ hooks: [{ command: "mine // not a comment" }] }]) },
          { requiredKeys: [] },
        ),
        last: fc.boolean(),
      },
      { requiredKeys: [] },
    ),
  })
  .map(({ indent, eol, bom, end, noise, settings }) => {
    let comments = 0;
    const lines = JSON.stringify(settings, null, indent).split("\n");
    const noisy = lines.map((line, at) => {
      const closes = /^\s*[\]}]/.test(lines[at + 1] ?? "");
      const comma = closes && noise.next().value === 0 ? "," : "";
      return (
        line +
        comma +
        ([` // note${comments++}, }`, ` /* note${comments++} */`, `\n// note${comments++}`, "\n"][noise.next().value] ??
          "")
      );
    });
    return bom + (noisy.join("\n") + end).replaceAll("\n", eol);
  });

const tomlText = fc
  .tuple(
    fc.subarray(["# note1", 'model = "x" # note2', 'text = """\n[[skills.config]]\n"""', ""]),
    fc.shuffledSubarray([
      "[skills]\nmax_context_tokens = 9_000",
      '[[skills.config]]\n# note3\npath = "/mine/SKILL.md"\nenabled = false # note4',
      '\n# note5 😀\n[projects."/p"]\ntrust_level = "é😀"',
      "[empty]\n\n# note6",
    ]),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\n", "\n\n"),
    fc.constantFrom("", "\uFEFF"),
  )
  .map(([top, tables, eol, end, bom]) => bom + ([...top, ...tables].join("\n") + end).replaceAll("\n", eol));

const notesIn = (text: string | undefined) => text?.match(/note\d+/g) ?? [];

describe.each([
  {
    syntax: "JSON",
    texts: jsonText,
    changes: JSON_CHANGES,
    read: (text: string) => parse(text.trim(), [], { allowTrailingComma: true }),
  },
  { syntax: "TOML", texts: tomlText, changes: TOML_CHANGES, read: (text: string) => parseToml(text.trim()) },
])("editing $syntax", ({ texts, changes, read }) => {
  const text = fc.oneof(
    { arbitrary: texts, weight: 20 },
    { arbitrary: fc.constantFrom(undefined, "", "\n"), weight: 1 },
  );
  const orders = fc
    .shuffledSubarray(changes, { minLength: 1 })
    .chain((added) =>
      fc.tuple(fc.constant(added), fc.shuffledSubarray([...added.keys()], { minLength: added.length })),
    );

  it("keeps comments and line ends, and gives the bytes back in whatever order our changes leave", () =>
    fc.assert(
      fc.asyncProperty(text, orders, async (original, [added, leaving]) => {
        const file = fileWith(original);
        const done: SettingChange[] = [];
        for (const change of added) done.push(await file.edit("add", change));
        for (const { kind, at, value } of added) {
          const found = at.reduce((table, key) => table[key], read(file.text ?? ""));
          expect(kind === "key" ? [found] : found).toContainEqual(value);
        }
        expect(notesIn(file.text)).toEqual(notesIn(original));
        expect(file.text).not.toMatch(original?.includes("\r\n") ? /[^\r]\n/ : /\r/);
        for (const at of leaving) await file.edit("remove", done[at] as SettingChange);
        expect(file.text).toBe(original);
      }),
      RUNS,
    ));

  it("puts a removed change back where it stood", () =>
    fc.assert(
      fc.asyncProperty(text, orders, async (original, [added, leaving]) => {
        const file = fileWith(original);
        const done: SettingChange[] = [];
        for (const change of added) done.push(await file.edit("add", change));
        const parked = file.text;
        const removed: SettingChange[] = [];
        for (const at of leaving) removed.unshift(await file.edit("remove", done[at] as SettingChange));
        for (const change of removed) await file.edit("add", change);
        expect(file.text).toBe(parked);
      }),
      RUNS,
    ));

  it("either refuses a cut-off file by name, or leaves one that parses", () =>
    fc.assert(
      fc.asyncProperty(texts, fc.nat(), fc.constantFrom(...changes), async (whole, cut, change) => {
        const file = fileWith(whole.slice(0, cut % (whole.length + 1)));
        const error = await file.edit("add", change).then(() => undefined, String);
        if (error) expect(error).toContain(change.file);
        else expect((await editorFor(change))(file.text, []).has(change)).toBe(true);
      }),
      RUNS,
    ));
});

it("prints any JSON exactly as it was read", () =>
  fc.assert(
    fc.property(jsonText, (text) => String(new JsonDocument("f", text)) === text),
    RUNS,
  ));

it("leaves a value that the user has changed since, and the container that now holds theirs", async () => {
  const file = fileWith("{}\n");
  const done = await file.edit("add", JSON_CHANGES[0] as SettingChange);
  file.text = file.text?.replace("name-only", "off");
  await file.edit("remove", done);
  expect(JSON.parse(file.text ?? "")).toEqual({ overrides: { pdf: "off" } });
});

it("takes only our hook out of a group that the user has adjusted and added to", async () => {
  const file = fileWith("{}");
  const done = await file.edit("add", JSON_CHANGES[4] as SettingChange);
  file.text = JSON.stringify({
    hooks: { Prompt: [{ hooks: [{ ...HOOK.hooks[0], timeout: 9 }, { command: "mine" }] }] },
  });
  await file.edit("remove", done);
  expect(JSON.parse(file.text ?? "")).toEqual({ hooks: { Prompt: [{ hooks: [{ command: "mine" }] }] } });
});

it.each([
  ['{"permission": "ask"}', { "*": "ask", skill: { pdf: "deny" } }],
  ['{"permission": {"skill": "allow"}}', { skill: { "*": "allow", pdf: "deny" } }],
  ['{"permission": {"skill": {"pdf": "ask", "*": "allow"}}}', { skill: { "*": "allow", pdf: "deny" } }],
])("puts a rule last in %s, and takes it back", async (original, permission) => {
  const file = fileWith(original);
  const done = await file.edit("add", {
    ...json,
    kind: "key",
    at: ["permission", "skill", "pdf"],
    value: "deny",
    ordered: true,
  });
  expect(JSON.stringify(JSON.parse(file.text ?? ""))).toBe(JSON.stringify({ permission }));
  await file.edit("remove", done);
  expect(file.text).toBe(original);
});

it.each([
  "skills = { max = 1 } # c\n",
  '[skills]\nconfig = [{ path = "/x", enabled = true }]\n',
  "skills.config = []\n",
  "skills.max = 1\n",
])("adds to the TOML list of %j, and takes it back", async (original) => {
  const file = fileWith(original);
  const change = TOML_CHANGES[0] as SettingChange;
  const done = await file.edit("add", change);
  expect(parseToml(file.text ?? "").skills.config.at(-1)).toEqual(change.value);
  await file.edit("remove", done);
  expect(file.text).toBe(original);
});

describe.skipIf(process.platform === "win32")("updateFile", () => {
  it("writes through a link and keeps the mode", async () => {
    const box = scratch();
    chmodSync(box.write("dotfiles/settings.json", "a"), 0o640);
    symlinkSync("dotfiles/settings.json", box.path("settings.json"));
    await updateFile(box.path("settings.json"), (text) => `${text}b`);
    expect(lstatSync(box.path("settings.json")).isSymbolicLink()).toBe(true);
    expect([box.read("dotfiles/settings.json"), statSync(box.path("settings.json")).mode & 0o777]).toEqual([
      "ab",
      0o640,
    ]);
  });

  it("refuses a read-only file, and one that is not UTF-8", async () => {
    const box = scratch();
    chmodSync(box.write("a.json", "{}"), 0o444);
    box.write("b.json", Buffer.from('{"é": 1}', "latin1"));
    await expect(updateFile(box.path("a.json"), () => "")).rejects.toThrow(/a\.json is read-only/);
    await expect(updateFile(box.path("b.json"), () => "")).rejects.toThrow(/b\.json is not UTF-8/);
  });
});
