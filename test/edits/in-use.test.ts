import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { move } from "../../src/edits/moves";
import { updateFile } from "../../src/edits/update-file";
import { scratch } from "../support/scratch";

const HOLDER = `
  const [path, ms, text] = process.argv.slice(1);
  const descriptor = fs.openSync(path, "a");
  console.log("open");
  setTimeout(() => fs.writeSync(descriptor, text), Number(ms));`;

/** Has another process keep the file open for a while, and append `text` before it ends. */
async function holdOpen(path: string, ms: number, text = ""): Promise<void> {
  const child = spawn(process.execPath, ["-e", HOLDER, path, String(ms), text]);
  const ended = once(child, "exit");
  onTestFinished(async () => void (await Promise.all([child.kill(), ended])));
  await once(child.stdout, "data");
}

describe.runIf(process.platform === "win32")("a file that another program has open on Windows", () => {
  it("is edited once it is closed, and keeps what that program wrote meanwhile", async () => {
    const { write, read } = scratch();
    const path = write("settings.txt", "first\n");
    await holdOpen(path, 300, "theirs\n");
    await updateFile(path, (text) => `${text}ours\n`);
    expect(read("settings.txt")).toBe("first\ntheirs\nours\n");
  });

  it("is left whole and named if it stays open", async () => {
    const { write, read } = scratch();
    const path = write("folder/settings.txt", "first\n");
    await holdOpen(path, 600_000);
    await expect(updateFile(path, () => "ours\n")).rejects.toThrow(`Cannot write ${path}: EPERM`);
    expect([read("folder/settings.txt"), readdirSync(dirname(path))]).toEqual(["first\n", ["settings.txt"]]);
  });

  it("does not keep its skill from moving to the shelf", async () => {
    const { host, write, read } = scratch();
    const path = write("skills/pdf/SKILL.md", "text");
    await holdOpen(path, 300);
    move({ kind: "move", from: dirname(path), to: join(host.home, "shelf", "pdf") }, "add");
    expect([read("shelf/pdf/SKILL.md"), existsSync(path)]).toEqual(["text", false]);
  });
});
