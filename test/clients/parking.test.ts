import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { backdate, claudeHistory, filesIn, SKILLS } from "../parking/support/parking-home";
import { type Scratch, scratch } from "../support/scratch";
import { CLIENTS, type ClientId } from "./support/clients";
import type { ToolCall } from "./support/mock-model";
import { type RunOptions, runClient } from "./support/run-client";

interface Case {
  root: string;
  /** Settings with something of the user's in them, and the other files that parking writes. */
  settings: Record<string, string>;
  written: string[];
  args?: string[];
  read(path: string): ToolCall;
}

const PROMPT = "Please fill in and sign this PDF form";
const BODY = "Flatten with the blue stamp.";
const OFFER = /Installed skills that may fit.*?The task is still the user's request\./s;
const COMMENTED = (key: string) => `{\n\t// mine\n\t${key}\n}\n`;

const CASES: Record<ClientId, Case> = {
  claude: {
    root: ".claude/skills",
    settings: { ".claude/settings.json": '{\n    "cleanupPeriodDays": 999\n}' },
    written: [],
    args: ["--permission-mode", "manual"],
    read: (file_path) => ({ name: "Read", input: { file_path } }),
  },
  codex: {
    root: ".codex/skills",
    settings: { ".codex/config.toml": '# mine\nmodel = "gpt-5.5" # pinned\n' },
    written: [".codex/hooks.json"],
    read: (path) => ({ name: "exec_command", input: { cmd: `cat '${path}'` } }),
  },
  gemini: {
    root: ".gemini/skills",
    settings: { ".gemini/settings.json": COMMENTED('"ui": { "hideTips": true }') },
    written: [],
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
  },
  opencode: {
    root: ".config/opencode/skills",
    settings: { ".config/opencode/opencode.json": COMMENTED('"permission": { "skill": "allow" }') },
    written: [".config/opencode/plugins/skrt.js"],
    read: (filePath) => ({ name: "read", input: { filePath } }),
  },
  copilot: {
    root: ".copilot/skills",
    settings: { ".copilot/settings.json": COMMENTED('"disabledSkills": ["other"]') },
    written: [".copilot/hooks"],
    read: (path) => ({ name: "view", input: { path } }),
  },
  qwen: {
    root: ".qwen/skills",
    settings: { ".qwen/settings.json": COMMENTED('"ui": { "hideTips": true }') },
    written: [],
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
  },
};

async function skrt(box: Scratch, ...args: string[]): Promise<string> {
  const { stdout, stderr, code } = await box.skrt([...args, "--yes"]);
  expect([code, stderr]).toEqual([0, ""]);
  return stdout;
}

/** Stands in for the user, who approves the hook in Codex's own review. Gives the text that Codex would add. */
function approveInCodex(box: Scratch): string {
  const [{ command, timeout }] = JSON.parse(box.read(".codex/hooks.json")).hooks.UserPromptSubmit[0].hooks;
  const handler = { event_name: "user_prompt_submit", hooks: [{ async: false, command, timeout, type: "command" }] };
  const hash = createHash("sha256").update(JSON.stringify(handler)).digest("hex");
  const table = `\n[hooks.state."${box.path(".codex/hooks.json")}:user_prompt_submit:0:0"]\ntrusted_hash = "sha256:${hash}"\n`;
  appendFileSync(box.path(".codex/config.toml"), table);
  return table;
}

/** Sends the prompt, and has the model do what the offer says. */
async function followOffer(id: ClientId, box: Scratch, options: RunOptions = {}) {
  const { requests, listing } = await runClient(id, box, {
    prompt: PROMPT,
    args: CASES[id].args,
    script({ text }, turn) {
      const offer = turn === 0 ? (OFFER.exec(text)?.[0] ?? "") : "";
      const path = / opens (.*SKILL\.md)\)/.exec(offer)?.[1];
      if (path) return CASES[id].read(path);
      return offer.includes("the Skill tool") ? { name: "Skill", input: { skill: "pdf-forms" } } : undefined;
    },
    ...options,
  });
  return { listing, offer: OFFER.exec(requests[0]?.text ?? "")?.[0] ?? "", last: requests.at(-1)?.text ?? "" };
}

describe.each(Object.keys(CASES) as ClientId[])("%s", (id) => {
  const { root, settings, written, args } = CASES[id];

  it("lists less, is offered a parked skill, loads it unasked, and gets its files back", async () => {
    const box = scratch("my home");
    for (const [name, text] of Object.entries(SKILLS))
      box.skill(name, `${text} It is the one to use for that kind of work, from start to end.`, {
        root,
        body: `${BODY} (${name})`,
      });
    for (const [file, text] of Object.entries(settings)) box.write(file, text);
    const full = await runClient(id, box, { args });
    const ours = () =>
      Object.entries(filesIn(box.home)).filter(([path]) =>
        [root, ...Object.keys(settings), ...written].some((one) => path.startsWith(one)),
      );
    const before = ours();

    await skrt(box, "park", ...Object.keys(SKILLS), "--agent", id);
    const approval = id === "codex" ? approveInCodex(box) : "";
    const { listing, offer, last } = await followOffer(id, box);
    expect(full.listing).toContain(SKILLS["pdf-forms"]);
    expect(listing).not.toContain(SKILLS["pdf-forms"]);
    expect(listing).toContain("skill-router");
    expect(listing.length).toBeLessThan(full.listing.length);
    expect(offer).toContain("pdf-forms");
    expect(offer).not.toContain(BODY);
    expect(last).toContain(`${BODY} (pdf-forms)`);
    expect(await skrt(box, "connect", "--agent", id)).toBe("Nothing to change.\n");

    await skrt(box, "undo");
    if (approval) box.write(".codex/config.toml", box.read(".codex/config.toml").replace(approval, ""));
    expect(ours()).toEqual(before);
  });

  it.each(["--hide", "--move"])("reaches a linked skill after park %s", async (flag) => {
    const box = scratch();
    const file = box.skill("pdf-forms", SKILLS["pdf-forms"], { root: "store (1)", body: BODY });
    mkdirSync(box.path(root), { recursive: true });
    symlinkSync(dirname(file), box.path(root, "pdf-forms"));
    for (const [path, text] of Object.entries(settings)) box.write(path, text);
    CLIENTS[id].prepare?.(box.home);
    await skrt(box, "park", "pdf-forms", flag, "--agent", id);
    if (id === "codex") approveInCodex(box);
    const { listing, last } = await followOffer(id, box);
    expect(listing).not.toContain("pdf-forms");
    expect(last).toContain(BODY);
  });
});

it("answers a typed $name of a skill that is parked in Codex", async () => {
  const box = scratch();
  const file = box.skill("pdf-forms", SKILLS["pdf-forms"], { root: ".agents/skills" });
  box.write(".codex/config.toml", `[[skills.config]]\npath = "${file}"\nenabled = true\n`);
  await skrt(box, "park", "pdf-forms", "--agent", "codex");
  approveInCodex(box);
  const { requests, listing } = await runClient("codex", box, { prompt: "use $pdf-forms on it" });
  expect(listing).not.toContain("pdf-forms");
  expect(requests[0]?.text).toContain(`opens ${file}`);
});

it("lets Claude Code read the skill of a parked plugin", async () => {
  const box = scratch();
  const folder = ".claude/plugins/cache/market/tools/1.0.0";
  box.skill("pdf-forms", SKILLS["pdf-forms"], { root: `${folder}/skills`, body: BODY });
  box.write(".claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: { "tools@market": [{ scope: "user", installPath: box.path(folder) }] },
  });
  box.write(".claude/settings.json", { enabledPlugins: { "tools@market": true } });
  await skrt(box, "park", "--plugin", "tools@market");
  const { listing, last } = await followOffer("claude", box);
  expect(listing).not.toContain("pdf-forms");
  expect(last).toContain(BODY);
});

it.each([
  { flags: [], least: 0.7 },
  { flags: ["--hide"], least: 0.85 },
])("takes $least of 117 skills' listing out of Claude Code with park --unused $flags", async ({ flags, least }) => {
  const box = scratch();
  const names = Array.from({ length: 116 }, (_, at) => `team-routine-${100 + at}`);
  const filler =
    "Runs the team's routine for this service: checks its settings, applies the agreed steps, and reports what changed. Use when a teammate asks for that routine by its number or by its purpose.";
  for (const name of names) backdate(box.skill(name, `${name}. ${filler}`), 90);
  backdate(box.skill("pdf-forms", SKILLS["pdf-forms"], { body: BODY }), 90);
  claudeHistory(box, 45, names.slice(0, 9));
  box.write(".claude/settings.json", { cleanupPeriodDays: 999 });
  const own = (listing: string) =>
    listing
      .split("\n")
      .filter((line) => /^- (team-routine|pdf-forms|skill-router)/.test(line))
      .join("\n").length;
  const before = own((await runClient("claude", box)).listing);

  expect(await skrt(box, "park", "--unused", ...flags)).toContain("Park 108 skills");
  const { listing, last } = await followOffer("claude", box);
  expect(1 - own(listing) / before).toBeGreaterThanOrEqual(least);
  expect(last).toContain(BODY);
});
