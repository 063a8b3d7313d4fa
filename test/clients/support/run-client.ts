import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Scratch } from "../../support/scratch";
import { CLIENTS, type ClientId, installClient } from "./clients";
import { type ModelRequest, type Script, startMockModel } from "./mock-model";

export interface RunOptions {
  prompt?: string;
  /** Added to the command line, for a model or a permission mode. */
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  script?: Script;
  /** In place of the pinned version. */
  version?: string;
}

export interface Run {
  requests: ModelRequest[];
  /** The entries of the listing in the first request, or "" if it had none. */
  listing: string;
  stdout: string;
  stderr: string;
}

const TIME_LIMIT_MS = 180_000;

/** Runs one prompt through a real client, in a scratch home, against a mock model. Throws if the client fails. */
export async function runClient(
  id: ClientId,
  box: Pick<Scratch, "root" | "home" | "cwd" | "env">,
  options: RunOptions = {},
): Promise<Run> {
  const modules = await installClient(id, options.version);
  const temp = join(box.root, "tmp");
  mkdirSync(temp, { recursive: true });
  // Some clients do not take an empty .git folder for a repository.
  if (existsSync(join(box.cwd, ".git")) && !existsSync(join(box.cwd, ".git", "HEAD")))
    execFileSync("git", ["init", "-q"], { cwd: box.cwd, env: box.env });

  CLIENTS[id].prepare?.(box.home);
  const mock = await startMockModel(options.script);
  try {
    const launch = await CLIENTS[id].launch({ modules, url: mock.url, prompt: options.prompt ?? "hi", temp });
    const [program = "", ...args] = [...launch.command, ...(options.args ?? [])];
    const cwd = options.cwd ?? box.cwd;
    const offline = { HTTP_PROXY: mock.url, HTTPS_PROXY: mock.url, NO_PROXY: "127.0.0.1" };
    const child = spawn(program, args, {
      cwd,
      env: { ...box.env, PWD: cwd, TMPDIR: temp, ...offline, ...launch.env, ...options.env },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: TIME_LIMIT_MS,
    });
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    if (code !== 0) throw new Error(`${id} exited with ${code}:\n${stderr}\n${stdout}`);
    const listing = mock.requests[0]?.strings.map((sent) => CLIENTS[id].entries.exec(sent)?.[1]).find(Boolean);
    return { requests: mock.requests, listing: listing ?? "", stdout, stderr };
  } finally {
    mock.close();
  }
}
