import { shellWord } from "../../agents/control";
import type { Host } from "../../base/host";
import { withForwardSlashes } from "../../base/text";

type System = Pick<Host, "home" | "platform">;

export interface Launcher {
  name: string;
  text: string;
}

/** The launcher as a hook or a model runs it. POSIX shells, Git Bash and PowerShell all take this spelling. */
export const LAUNCHER = "~/.skrt/bin/skrt";
export const CMD_LAUNCHER = String.raw`"%USERPROFILE%\.skrt\bin\skrt.cmd"`;
/** PowerShell passes on the quotes around a path only if it sees a space, and it does not look inside `%USERPROFILE%`. */
export const WINDOWS_HOOK_LAUNCHER = "skrt hook.cmd";
export const LAUNCHER_NAMES = ["skrt", "skrt.cmd", WINDOWS_HOOK_LAUNCHER];
export const LAUNCHER_NOTE = "Written by Skill Router.";

/** Where Node and editors usually are. They are tried after the recorded executables and the PATH. `~` is the home folder, and `*` a version. */
const USUAL_EXECUTABLES = [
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
const USUAL_WINDOWS_EXECUTABLES = [
  String.raw`%ProgramFiles%\nodejs\node.exe`,
  String.raw`%LOCALAPPDATA%\Programs\Microsoft VS Code\Code.exe`,
  String.raw`%ProgramFiles%\Microsoft VS Code\Code.exe`,
  String.raw`%LOCALAPPDATA%\Programs\cursor\Cursor.exe`,
];
const CANNOT_START = "skrt: cannot find its program or a Node.js to run it. Run skrt connect again, or reinstall.";

/**
 * Makes launchers that run `script` with the first of `executables` that exists. Windows gets the shell script too, for Git Bash.
 * For `hook` they exit 0 whatever happens, as another code would block or mark the user's prompt.
 */
export function launchers(system: System, script: string, executables: readonly string[]): Launcher[] {
  if (system.platform !== "win32") return [{ name: "skrt", text: shellLauncher(script, executables) }];
  return [
    { name: "skrt", text: shellLauncher(withForwardSlashes(script), executables.map(withForwardSlashes)) },
    { name: "skrt.cmd", text: cmdLauncher(system, script, executables) },
    { name: WINDOWS_HOOK_LAUNCHER, text: cmdForwarder('"%~dp0skrt.cmd" hook') },
  ];
}

/** Makes a `skrt` for a folder on the PATH, which only hands over to the fixed launcher. */
export function forwarder({ platform }: System): Launcher {
  if (platform === "win32") return { name: "skrt.cmd", text: cmdForwarder(CMD_LAUNCHER) };
  return { name: "skrt", text: `#!/bin/sh\n# ${LAUNCHER_NOTE}\nexec ${LAUNCHER} "$@"\n` };
}

function cmdForwarder(command: string): string {
  return `@rem ${LAUNCHER_NOTE}\r\n@${command} %*\r\n`;
}

function shellLauncher(script: string, executables: readonly string[]): string {
  // An update of Node or of a remote editor replaces the folder that is named after its version.
  const successors = executables.map((path) => path.replace(/(?<=\/)[^/]*(\d+\.\d+|[0-9a-f]{20})[^/]*(?=\/)/g, "*"));
  const moved = successors.filter((pattern) => pattern.includes("*") && !/^\/(tmp\/)?\*/.test(pattern));
  return `#!/bin/sh
# ${LAUNCHER_NOTE}
script=${shellWord(script)}

first_of() {
  for node in "$@"; do
    case $node in /* | ?:/*) [ -f "$node" ] && [ -x "$node" ] && return ;; esac
  done
  return 1
}

if [ -f "$script" ] && {
  first_of ${executables.map(shellWord).join(" ")} ||
    first_of ${[...moved.map(shellPattern), '"$(command -v node)"', ...USUAL_EXECUTABLES.map(shellPattern)].join(" \\\n      ")}
}; then
  export ELECTRON_RUN_AS_NODE=1
  [ "$1" = hook ] || exec "$node" "$script" "$@"
  NODE_OPTIONS= "$node" "$script" "$@" 2>/dev/null
fi
[ "$1" = hook ] && exit 0
echo ${shellWord(CANNOT_START)} >&2
exit 1
`;
}

function shellPattern(pattern: string): string {
  const quoted = pattern.replace(/^~/, "").replace(/[^*]+/g, shellWord);
  return pattern.startsWith("~") ? `"$HOME"${quoted}` : quoted;
}

/** The script has no parenthesised blocks, because a path with a bracket in it would end one. */
function cmdLauncher(system: System, script: string, executables: readonly string[]): string {
  const attempt = (path: string) => `if not defined SKRT_NODE if exist "${path}" set "SKRT_NODE=${path}"`;
  const lines = [
    `set "SKRT_SCRIPT=${cmdPath(system, script)}"`,
    'set "SKRT_NODE="',
    ...executables.map((path) => attempt(cmdPath(system, path))),
    'if not defined SKRT_NODE for %%N in (node.exe) do set "SKRT_NODE=%%~$PATH:N"',
    ...USUAL_WINDOWS_EXECUTABLES.map(attempt),
    "if not defined SKRT_NODE goto missing",
    'if not exist "%SKRT_SCRIPT%" goto missing',
    'set "ELECTRON_RUN_AS_NODE=1"',
    'if "%~1"=="hook" goto hook',
    '"%SKRT_NODE%" "%SKRT_SCRIPT%" %*',
    "exit /b %ERRORLEVEL%",
    ":hook",
    'set "NODE_OPTIONS="',
    '"%SKRT_NODE%" "%SKRT_SCRIPT%" %* 2>nul',
    "exit /b 0",
    ":missing",
    'if "%~1"=="hook" exit /b 0',
    `echo ${CANNOT_START} 1>&2`,
    "exit /b 1",
  ];
  // cmd reads a script in the console's code page. Without `<nul`, chcp would swallow the hook's input.
  const utf8 = lines.some((line) => /[^ -~]/.test(line))
    ? [String.raw`"%SystemRoot%\System32\chcp.com" 65001 <nul >nul`]
    : [];
  const header = ["@echo off", `rem ${LAUNCHER_NOTE}`, "setlocal DisableDelayedExpansion", ...utf8];
  return `${[...header, ...lines].join("\r\n")}\r\n`;
}

/** The variable spares most scripts any letter outside ASCII, which is usually in the user's name. */
function cmdPath({ home }: System, path: string): string {
  const inHome = path.toLowerCase().startsWith(`${home.toLowerCase()}\\`);
  return (inHome ? "%USERPROFILE%" : "") + path.slice(inHome ? home.length : 0).replaceAll("%", "%%");
}
