import { posix, win32 } from "node:path";
import { shellWord } from "../../agents/control";
import type { Host } from "../../base/host";
import { slashed } from "../../base/text";

type System = Pick<Host, "home" | "platform">;

export interface Launcher {
  name: string;
  text: string;
}

export const LAUNCHER_NOTE = "Written by Skill Router.";

/** Tried after the recorded runtimes and the PATH. `~` is the home folder, and `*` a version. */
const USUAL_RUNTIMES = [
  "/usr/local/bin/node",
  "/opt/homebrew/bin/node",
  "/usr/bin/node",
  "~/.vscode-server/cli/servers/*/server/node",
  "~/.vscode-server/bin/*/node",
  "~/.cursor-server/bin/*/node",
  "~/.cursor-server/bin/*/*/node",
  "/usr/share/code/code",
  "/usr/share/cursor/cursor",
  "/snap/code/current/usr/share/code/code",
  "/Applications/Visual Studio Code.app/Contents/MacOS/*",
  "/Applications/Cursor.app/Contents/MacOS/Cursor",
];
const USUAL_WINDOWS_RUNTIMES = [
  String.raw`%ProgramFiles%\nodejs\node.exe`,
  String.raw`%LOCALAPPDATA%\Programs\Microsoft VS Code\Code.exe`,
  String.raw`%ProgramFiles%\Microsoft VS Code\Code.exe`,
  String.raw`%LOCALAPPDATA%\Programs\cursor\Cursor.exe`,
];
const NO_RUNTIME = "skrt: cannot find its program or a Node.js to run it. Run skrt connect again, or reinstall.";

/** The fixed path that hooks and the router skill run. */
export function launcherPath({ home, platform }: System): string {
  return platform === "win32" ? win32.join(home, ".skrt", "bin", "skrt.cmd") : posix.join(home, ".skrt", "bin", "skrt");
}

/**
 * Launchers that run `script` with the first runtime that exists. Windows gets the shell script too, for Git Bash.
 * For `hook` they exit 0 whatever happens, as another code would block or mark the user's prompt.
 */
export function launchers(system: System, script: string, runtimes: readonly string[]): Launcher[] {
  if (system.platform !== "win32") return [{ name: "skrt", text: shellLauncher(script, runtimes) }];
  return [
    { name: "skrt", text: shellLauncher(slashed(script), runtimes.map(slashed)) },
    { name: "skrt.cmd", text: cmdLauncher(system, script, runtimes) },
  ];
}

/** A `skrt` for a folder on the PATH, which only hands over to the fixed launcher. */
export function forwarder(system: System): Launcher {
  const target = launcherPath(system);
  if (system.platform !== "win32")
    return { name: "skrt", text: `#!/bin/sh\n# ${LAUNCHER_NOTE}\nexec ${shellWord(target)} "$@"\n` };
  return { name: "skrt.cmd", text: `@rem ${LAUNCHER_NOTE}\r\n@"${cmdPath(system, target)}" %*\r\n` };
}

/** The launcher as a model should type it into its shell. */
export function launcherWord(system: System): string {
  const path = launcherPath(system);
  if (system.platform !== "win32") return shellWord(path);
  return /^[\w:\\.-]+$/.test(path) ? slashed(path) : `"${slashed(path)}"`;
}

function shellLauncher(script: string, runtimes: readonly string[]): string {
  // An update of Node or of a remote editor replaces the folder that is named after its version.
  const successors = runtimes.map((path) => path.replace(/(?<=\/)[^/]*(\d+\.\d+|[0-9a-f]{20})[^/]*(?=\/)/g, "*"));
  const moved = successors.filter((pattern) => pattern.includes("*") && !/^\/(tmp\/)?\*/.test(pattern));
  return `#!/bin/sh
# ${LAUNCHER_NOTE}
script=${shellWord(script)}

first_of() {
  for runtime in "$@"; do
    case $runtime in /* | ?:/*) [ -f "$runtime" ] && [ -x "$runtime" ] && return ;; esac
  done
  return 1
}

if [ -f "$script" ] && {
  first_of ${runtimes.map(shellWord).join(" ")} ||
    first_of ${[...moved.map(shellPattern), '"$(command -v node)"', ...USUAL_RUNTIMES.map(shellPattern)].join(" \\\n      ")}
}; then
  export ELECTRON_RUN_AS_NODE=1
  [ "$1" = hook ] || exec "$runtime" "$script" "$@"
  NODE_OPTIONS= "$runtime" "$script" "$@" 2>/dev/null
fi
[ "$1" = hook ] && exit 0
echo ${shellWord(NO_RUNTIME)} >&2
exit 1
`;
}

function shellPattern(pattern: string): string {
  const quoted = pattern.replace(/^~/, "").replace(/[^*]+/g, shellWord);
  return pattern.startsWith("~") ? `"$HOME"${quoted}` : quoted;
}

/** No parenthesised blocks: a path with a bracket in it would end one. */
function cmdLauncher(system: System, script: string, runtimes: readonly string[]): string {
  const attempt = (path: string) => `if not defined SKRT_RUNTIME if exist "${path}" set "SKRT_RUNTIME=${path}"`;
  const lines = [
    `set "SKRT_SCRIPT=${cmdPath(system, script)}"`,
    'set "SKRT_RUNTIME="',
    ...runtimes.map((path) => attempt(cmdPath(system, path))),
    'if not defined SKRT_RUNTIME for %%N in (node.exe) do set "SKRT_RUNTIME=%%~$PATH:N"',
    ...USUAL_WINDOWS_RUNTIMES.map(attempt),
    "if not defined SKRT_RUNTIME goto missing",
    'if not exist "%SKRT_SCRIPT%" goto missing',
    'set "ELECTRON_RUN_AS_NODE=1"',
    'if "%~1"=="hook" goto hook',
    '"%SKRT_RUNTIME%" "%SKRT_SCRIPT%" %*',
    "exit /b %ERRORLEVEL%",
    ":hook",
    'set "NODE_OPTIONS="',
    '"%SKRT_RUNTIME%" "%SKRT_SCRIPT%" %* 2>nul',
    "exit /b 0",
    ":missing",
    'if "%~1"=="hook" exit /b 0',
    `echo ${NO_RUNTIME} 1>&2`,
    "exit /b 1",
  ];
  // cmd reads a script in the console's code page.
  const utf8 = lines.some((line) => /[^ -~]/.test(line)) ? ["chcp 65001 >nul"] : [];
  const header = ["@echo off", `rem ${LAUNCHER_NOTE}`, "setlocal DisableDelayedExpansion", ...utf8];
  return `${[...header, ...lines].join("\r\n")}\r\n`;
}

/** The variable spares most scripts any letter outside ASCII, which is usually in the user's name. */
function cmdPath({ home }: System, path: string): string {
  const inHome = path.toLowerCase().startsWith(`${home.toLowerCase()}\\`);
  return (inHome ? "%USERPROFILE%" : "") + path.slice(inHome ? home.length : 0).replaceAll("%", "%%");
}
