import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { win32 } from "node:path";
import { describe, expect, it } from "vitest";
import { readPattern } from "../../src/agents/claude/control";
import { runsLauncher } from "../../src/edits/change";
import { refreshCopy, writeLaunchers } from "../../src/library/parking";
import { forwarder, launchers } from "../../src/parking/install/launcher";
import { UNHURRIED } from "../support/scratch";
import { parkingHome } from "./support/parking-home";

describe.skipIf(process.platform === "win32")("the launcher", () => {
  const launch = (box: { home: string }, file: string, ...args: string[]) =>
    spawnSync(file, args, {
      env: { HOME: box.home, PATH: "/nowhere", ...UNHURRIED },
      input: '{"prompt": "pdf-forms"}',
      encoding: "utf8",
    });

  it("outlives the install and a move of the editor, in an awkward home, with no Node on the PATH", async () => {
    const box = parkingHome("it's my $home");
    box.install();
    box.write("package.json", { type: "module" });
    box.host.execPath = box.write(
      "editor/1.2.3/run",
      `#!/bin/sh\necho ran > "$HOME/ran"\nexec ${process.execPath} "$@"\n`,
    );
    chmodSync(box.host.execPath, 0o755);
    await box.run({ action: "park", names: ["pdf-forms"] });
    rmSync(box.host.installDir, { recursive: true });
    renameSync(box.path("editor/1.2.3"), box.path("editor/1.3.0"));
    const { command } = box.settings().hooks.UserPromptSubmit[0].hooks[0];
    expect(launch(box, "/bin/sh", "-c", command).stdout).toContain("pdf-forms");
    expect(box.read("ran")).toBe("ran\n");
    expect(launch(box, box.path(".skrt/bin/skrt"), "disconnect", "--yes")).toMatchObject({ status: 0, stderr: "" });
    expect(existsSync(box.path(".skrt/program"))).toBe(false);
  });

  it("exits 0 for a hook whatever has become of the program, and 1 for anything else", async () => {
    const box = parkingHome();
    await box.run({ action: "connect", agents: ["claude"] });
    box.write(".skrt/program/skrt.js", "process.exit(2)");
    expect(launch(box, box.path(".skrt/bin/skrt"), "hook").status).toBe(0);
    rmSync(box.path(".skrt/program"), { recursive: true });
    expect(launch(box, box.path(".skrt/bin/skrt"), "hook")).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(launch(box, box.path(".skrt/bin/skrt"), "list")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("skrt connect"),
    });
  });

  it("keeps one copy: a newer version replaces it, and an older one does not", async () => {
    const box = parkingHome();
    await box.run({ action: "connect", agents: ["claude"] });
    const manifest = ".skrt/program/installed.json";
    for (const [version, replaced] of [
      ["99.0.0", false],
      ["0.0", true],
    ] as const) {
      box.write(manifest, { ...box.settings(manifest), version });
      await refreshCopy(box.host);
      expect(box.settings(manifest).version !== version).toBe(replaced);
    }
    expect(readdirSync(box.path(".skrt")).filter((name) => name.startsWith("program"))).toEqual(["program"]);
  });

  it("installs a command that survives the last disconnect, and never replaces another skrt", async () => {
    const box = parkingHome();
    box.write("go/bin/skrt", "the Go tool");
    await box.run({ action: "connect", agents: ["claude"] });
    await box.run({ action: "install-command" });
    expect((await box.run({ action: "install-command", folder: "~/go/bin" })).text).toContain("another program");
    await box.run({ action: "disconnect" });
    expect(launch(box, box.path(".local/bin/skrt"), "version").status).toBe(0);
    expect(box.read("go/bin/skrt")).toBe("the Go tool");
  });

  it("can be written for the editor's terminal", async () => {
    const box = parkingHome();
    await writeLaunchers(box.host, box.path("storage/bin"));
    expect(launch(box, box.path("storage/bin/skrt"), "version").stdout).toMatch(/\d+\.\d+/);
  });
});

describe("on Windows", () => {
  const system = { platform: "win32", home: String.raw`C:\Users\Zoë Lee` } as const;

  it("writes a batch file that needs no code page, and a shell script for Git Bash", () => {
    const [shell, batch] = launchers(system, win32.join(system.home, ".skrt/program/skrt.js"), [
      String.raw`D:\100% (x86)\Code.exe`,
    ]);
    expect(shell?.text).toContain("script='C:/Users/Zoë Lee/.skrt/program/skrt.js'");
    expect(batch?.text).toContain(String.raw`set "SKRT_SCRIPT=%USERPROFILE%\.skrt\program\skrt.js"`);
    expect(batch?.text).toContain(String.raw`if exist "D:\100%% (x86)\Code.exe"`);
    expect(batch?.text).toMatch(/^([ -~]*\r\n)+$/);
    expect(runsLauncher(forwarder(system).text)).toBe(true);
  });

  it("spells Read rules with forward slashes", () => {
    expect(readPattern(system, win32.join(system.home, ".claude/skills/a[1]"))).toBe(
      String.raw`Read(~/.claude/skills/a\[1\]/**)`,
    );
    expect(readPattern(system, String.raw`D:\skills\pdf`)).toBe("Read(//d/skills/pdf/**)");
  });
});
