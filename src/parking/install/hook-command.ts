import type { HookCommand } from "../../agents/control";
import type { Host } from "../../base/host";
import { LAUNCHER, WINDOWS_HOOK_LAUNCHER } from "./launcher";

/**
 * Returns the command that an agent runs on each prompt. It names no home folder, because people sync their agents'
 * settings between machines. On a machine without skrt it prints nothing and exits 0.
 *
 * Agents do not simply run the line. Cursor puts a pipe before it or a here-document after it, so it is one simple
 * command. Gemini CLI and Qwen Code paste the value of any `$NAME` into it unquoted, so it has no `$`.
 */
export function hookCommand({ platform, env }: Pick<Host, "platform" | "env">, agent: string): HookCommand {
  return platform === "win32" ? windowsCommand(env.SystemRoot, agent) : posixCommand(agent);
}

/** Codex uses the user's own shell, which may be fish, so the line names one. */
function posixCommand(agent: string): HookCommand {
  // Agents report an error if nothing reads the prompt that they write, so `cat` reads it when skrt is missing.
  const script = `${LAUNCHER} hook --agent ${agent} 2>/dev/null || cat >/dev/null`;
  return { line: `/bin/sh -c '${script}'`, argv: ["/bin/sh", "-c", script] };
}

/**
 * The line means the same to cmd and to PowerShell. If cmd ever lost its `/c`, it would run its input, the prompt, as
 * commands. Git Bash would cause that, by turning `/c` into `C:/`, but it cannot find a program named with backslashes.
 */
function windowsCommand(systemRoot: string | undefined, agent: string): HookCommand {
  const windows = !systemRoot || /^c:\\windows$/i.test(systemRoot) ? "C:\\Windows" : systemRoot;
  const launcher = `%USERPROFILE%\\.skrt\\bin\\${WINDOWS_HOOK_LAUNCHER}`;
  const argv = [`${windows}\\System32\\cmd.exe`, "/d", "/c", "if", "exist", launcher, launcher, "--agent", agent];
  return { line: argv.map((word) => (word === launcher ? `"${word}"` : word)).join(" "), shell: "powershell", argv };
}
