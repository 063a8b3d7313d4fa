// How to park a skill in each client, and have the model follow the hook's offer of it.
import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { expect } from "vitest";
import type { Scratch } from "../../support/scratch";
import type { ClientId } from "./clients";
import type { ToolCall } from "./mock-model";
import { type RunOptions, runClient } from "./run-client";

interface Case {
  root: string;
  /** Settings with something of the user's in them, and the other files that parking writes. */
  settings: Record<string, string>;
  written: string[];
  args?: string[];
  read(path: string): ToolCall;
}

const PROMPT = "Please fill in and sign this PDF form";
export const BODY = "Flatten with the blue stamp.";
const OFFER = /Installed skills that may fit.*?The task is still the user's request\./s;
const COMMENTED = (key: string) => `{\n\t// mine\n\t${key}\n}\n`;

export const CASES: Record<ClientId, Case> = {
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

export async function skrt(box: Scratch, ...args: string[]): Promise<string> {
  const { stdout, stderr, code } = await box.skrt([...args, "--yes"]);
  expect([code, stderr]).toEqual([0, ""]);
  return stdout;
}

/** Stands in for the user, who approves the hook in Codex's own review. Gives the text that Codex would add. */
export function approveInCodex(box: Scratch): string {
  const [{ command, timeout }] = JSON.parse(box.read(".codex/hooks.json")).hooks.UserPromptSubmit[0].hooks;
  const handler = { event_name: "user_prompt_submit", hooks: [{ async: false, command, timeout, type: "command" }] };
  const hash = createHash("sha256").update(JSON.stringify(handler)).digest("hex");
  const table = `\n[hooks.state."${box.path(".codex/hooks.json")}:user_prompt_submit:0:0"]\ntrusted_hash = "sha256:${hash}"\n`;
  appendFileSync(box.path(".codex/config.toml"), table);
  return table;
}

/** Sends the prompt, and has the model do what the offer says. */
export async function followOffer(id: ClientId, box: Scratch, options: RunOptions = {}) {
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
