import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { AGENTS } from "../../src/agents";
import type { Agent } from "../../src/agents/agent";
import type { Host } from "../../src/base/host";
import { Reader } from "../../src/cache/reader";
import { hookCommand } from "../../src/parking/install/hook-command";
import { scratch } from "../support/scratch";

/** What `connect` would write for the agent's hook. */
async function written(agent: Agent, host: Host): Promise<string> {
  const changes = (await agent.control()).installHook({ host, reader: new Reader({}) }, hookCommand(host, agent.id));
  return changes
    .map((change) => ("text" in change ? change.text : "value" in change && JSON.stringify(change.value)))
    .join();
}

describe.each(["linux", "win32"] as const)("on %s", (platform) => {
  it.each(AGENTS)("the hook of $id is the same in any home", async (agent) => {
    const here = await written(agent, { ...scratch("one").host, platform, env: { SystemRoot: "C:\\WINDOWS" } });
    expect(here).toContain(".skrt");
    expect(await written(agent, { ...scratch("Zoë Lee").host, platform })).toBe(here);
  });
});

it.each(AGENTS.filter(({ id }) => ["claude", "qwen"].includes(id)))(
  "keeps $id from Git Bash and from a bare cmd",
  async (agent) => {
    const [handler] = JSON.parse(await written(agent, { ...scratch().host, platform: "win32" })).hooks;
    expect(handler).toEqual({
      type: "command",
      command: expect.stringContaining(" /c "),
      shell: "powershell",
      timeout: 5,
    });
  },
);

describe.skipIf(process.platform === "win32")("in a POSIX shell", () => {
  const { line, argv } = hookCommand({ platform: "linux", env: {} }, "codex");
  // It is larger than a pipe's buffer, so the write fails unless something reads it.
  const event = `${JSON.stringify({ prompt: `'; echo ran; $(echo ran) "${"x".repeat(70_000)}` })}\n`;
  const ways = [
    { way: "sh -c", words: ["sh", "-c", line], input: event },
    { way: "bash -c", words: ["bash", "-c", line], input: event },
    { way: "Cursor's here-document", words: ["bash", "-c", `${line} <<'END'\n${event}END`] },
    { way: "no shell", words: argv, input: event },
  ];

  it.each(ways)(
    "$way passes the prompt as data, and is quiet without skrt",
    ({ words: [program = "", ...args], input }) => {
      const box = scratch(`it's "my" $home`);
      const run = () => spawnSync(program, args, { env: box.env, input, encoding: "utf8" });
      const alone = run();
      expect([alone.error, alone.status, alone.stdout, alone.stderr]).toEqual([undefined, 0, "", ""]);
      chmodSync(box.write(".skrt/bin/skrt", '#!/bin/sh\necho "$@"\ncat\n'), 0o755);
      expect(run()).toMatchObject({ status: 0, stdout: `hook --agent codex\n${event}`, stderr: "" });
    },
  );

  it("bash cannot start the Windows line, whose /c Git Bash would turn into a path", () => {
    const box = scratch();
    for (const name of ["cmd", "cmd.exe"]) chmodSync(box.write(`bin/${name}`, "#!/bin/sh\necho started\n"), 0o755);
    const env = { ...box.env, PATH: `${box.path("bin")}:${box.env.PATH}` };
    const windows = hookCommand({ platform: "win32", env: {} }, "codex");
    expect(spawnSync("bash", ["-c", windows.line], { env, encoding: "utf8" })).toMatchObject({
      status: 127,
      stdout: "",
    });
  });
});
