import { execFileSync, spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, it } from "vitest";
import { DIST, type Scratch, scratch } from "../support/scratch";
import { type ClientId, installClient } from "./support/clients";
import { node22 } from "./support/install";
import { startMockModel, type ToolCall } from "./support/mock-model";
import { runClient } from "./support/run-client";

interface Session {
  id: ClientId;
  root: string;
  /** Loads `typed`, where a headless run expands commands. */
  prompt?: string;
  args?: string[];
  load(path: string): ToolCall;
  read(path: string): ToolCall;
}

const SKILL_TOOL = () => ({ name: "skill", input: { skill: "loaded" } });
const SHELL = (path: string) => ({ name: "exec_command", input: { cmd: `cat '${path}'` } });
const READ_FILE = (path: string) => ({ name: "read_file", input: { file_path: path } });

const SESSIONS: Session[] = [
  {
    id: "claude",
    root: ".claude/skills",
    prompt: "/typed",
    load: () => ({ name: "Skill", input: { skill: "loaded" } }),
    read: (path) => ({ name: "Read", input: { file_path: path } }),
  },
  { id: "codex", root: ".agents/skills", prompt: "use $typed", load: SHELL, read: SHELL },
  {
    id: "gemini",
    root: ".agents/skills",
    args: ["--approval-mode", "yolo"],
    load: () => ({ name: "activate_skill", input: { name: "loaded" } }),
    read: READ_FILE,
  },
  {
    id: "opencode",
    root: ".agents/skills",
    load: () => ({ name: "skill", input: { name: "loaded" } }),
    read: (path) => ({ name: "read", input: { filePath: path } }),
  },
  { id: "copilot", root: ".agents/skills", load: SKILL_TOOL, read: (path) => ({ name: "view", input: { path } }) },
  { id: "qwen", root: ".agents/skills", prompt: "/typed", args: ["-y"], load: SKILL_TOOL, read: READ_FILE },
];

it.each(SESSIONS)(
  "counts what a real session of $id loads, and nothing else",
  async ({ id, root, prompt, args, load, read }) => {
    const box = scratch();
    // Inside the project, no client asks before it reads.
    const [loaded = "", opened = "", idle] = ["loaded", "opened", "idle", "typed"].map((name) =>
      box.skill(name, `The ${name} one`, { root: `project/${root}` }),
    );
    const calls = [load(loaded), read(opened)];
    await runClient(id, box, {
      prompt: `${prompt ?? "hello"} but not ${idle}`,
      args,
      script: (_request, turn) => calls[turn],
    });
    expect(await usesIn(box, id)).toEqual({ loaded: 1, opened: 1, ...(prompt && { typed: 1 }) });
  },
);

it("counts nothing again when Claude Code forks a session", async () => {
  const box = scratch();
  for (const name of ["loaded", "typed"]) box.skill(name, `The ${name} one`);
  const calls = [{ name: "Skill", input: { skill: "loaded" } }];
  await runClient("claude", box, { prompt: "/typed", script: (_request, turn) => calls[turn] });
  await runClient("claude", box, { args: ["--continue", "--fork-session"] });
  expect(await usesIn(box, "claude")).toEqual({ loaded: 1, typed: 1 });
});

it("counts nothing again when an older Codex forks a session, copying its lines under a new time", async () => {
  const box = scratch();
  const [loaded = ""] = ["loaded", "typed"].map((name) =>
    box.skill(name, `The ${name} one`, { root: ".agents/skills" }),
  );
  const version = "0.135.0";
  await runClient("codex", box, { version, prompt: "use $typed", script: (_request, turn) => [SHELL(loaded)][turn] });
  const sessions = () =>
    readdirSync(box.path(".codex/sessions"), { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  const threadId = sessions()[0].slice(-".jsonl".length - 36, -".jsonl".length);
  const program = join(await installClient("codex", version), "@openai/codex/bin/codex.js");
  const mock = await startMockModel();
  const provider = `model_providers.mock={name="mock",base_url="${mock.url}/v1",wire_api="responses"}`;
  const env = { ...box.env, HTTP_PROXY: mock.url, HTTPS_PROXY: mock.url, NO_PROXY: "127.0.0.1" };
  const server = spawn(process.execPath, [program, "app-server", "-c", provider, "-c", 'model_provider="mock"'], {
    cwd: box.cwd,
    env,
  });
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  for await (const line of createInterface(server.stdout)) {
    const { id } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: "thread/fork", params: { threadId } });
    if (id === 2) server.stdin.end();
  }
  mock.close();
  expect(sessions()).toHaveLength(2);
  expect(await usesIn(box, "codex")).toEqual({ loaded: 1, typed: 1 });
});

/** Under Node 22, which can read OpenCode's database. */
async function usesIn({ cwd, env }: Scratch, id: ClientId) {
  const args = [join(DIST, "skrt.js"), "doctor", "--json", "--agent", id, "--only", "used"];
  const [{ skills, history }] = JSON.parse(execFileSync(await node22(), args, { cwd, env, encoding: "utf8" })).agents;
  expect(history.gaps).toEqual([]);
  return Object.fromEntries(skills.map(({ name, uses }: { name: string; uses: number }) => [name, uses]));
}
