import { readFileSync } from "node:fs";
import { posix, win32 } from "node:path";
import type { Use } from "../history";
import { listAt, stringAt, valueAt } from "./settings";

/** The skill that a line of a transcript refers to. */
export type SkillRef = Pick<Use, "name" | "path">;

/** Every command that `shellReads` recognises contains one of these. */
export const SHELL_MARKERS = ["KILL.md", "krt sho", 'krt\\" s', "krt' sh", "krt.cmd"];
export const BASE_DIRECTORY_MARKER = "Base di";

const READERS = /^(cat|bat|head|tail|less|more|nl|sed|type|gc|get-content)$/i;
const MAX_COMMAND = 20_000;
const MAX_PATH = 4096;

export function numberAt(value: unknown, ...keys: string[]): number | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === "number" && Number.isFinite(found) ? found : undefined;
}

/**
 * Parses a value that may be stored as JSON inside a string, as tool arguments often are. Broken JSON gives undefined.
 */
export function tryJson(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return undefined;
  }
}

/** Throws when the file cannot be read or parsed. */
export function readJson(path: string): unknown {
  return JSON.parse(readFileSync(path, "utf8").trim() || "{}");
}

/** Returns the texts of a message whose content is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  return typeof content === "string" ? [content] : listAt(content).flatMap((block) => stringAt(block, "text") ?? []);
}

/**
 * Returns the skill that a read of this file loads, if any. A read from past the first line continues an earlier one.
 */
export function fileRead(path: string | undefined, { cwd = "", firstLine = 1 } = {}): SkillRef[] {
  if (!path || path.length > MAX_PATH || firstLine > 1 || !/(^|[\\/])SKILL\.md$/.test(path)) return [];
  const paths = /^[a-z]:/i.test(cwd) ? win32 : posix;
  return [{ path: path.startsWith("~") || win32.isAbsolute(path) ? path : paths.join(cwd, path) }];
}

/**
 * Returns the skills that a shell command prints. Listing, searching, editing or quoting a `SKILL.md` loads nothing.
 */
export function shellReads(command: string | undefined, startFolder = ""): SkillRef[] {
  if (!command || command.length > MAX_COMMAND) return [];
  let cwd = startFolder;
  return simpleCommands(command).flatMap(([program = "", ...words]): SkillRef[] => {
    const name = win32.basename(program);
    const [first = "", second] = words;
    if (name === "cd") cwd = /^[~/\\]|^[a-z]:/i.test(first) ? first : posix.join(cwd, first);
    if (/^skrt(\.cmd)?$/.test(name)) return first === "show" && second ? [shownSkill(second, cwd)] : [];
    if (!READERS.test(name) || words.some((word) => word === ">")) return [];
    if (name === "sed" && !words.some((word) => /^(1,(\d+|\$))?p$/.test(word))) return [];
    return words.flatMap((word) => fileRead(word, { cwd }));
  });
}

/** Returns the `SKILL.md` in the folder that an agent names when it loads a skill. */
export function baseDirectoryFile(text: string | undefined): string | undefined {
  const folder = /^Base directory for this skill: ([^\r\n]{1,4096})/.exec(text ?? "")?.[1];
  return folder && `${folder.trimEnd()}/SKILL.md`;
}

/** Makes a use of each skill that one call loads. */
export function usesOf(refs: SkillRef[], id: string, at: number): Use[] {
  return refs.map((ref, index) => ({ ...ref, id: index === 0 ? id : `${id} ${index}`, at }));
}

function shownSkill(typed: string, cwd: string): SkillRef {
  if (!/[\\/]/.test(typed)) return { name: typed };
  return fileRead(typed.endsWith("SKILL.md") ? typed : `${typed}/SKILL.md`, { cwd })[0] ?? {};
}

/** Splits a line of shell into the words of each command. It stops at a here-document, whose text is not run. */
function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of line.matchAll(/\d?>&\d|2>|<<|[;&|\n()>]|(?:"[^"]*"|'[^']*'|\\ |[^\s;&|()>"'])+/g)) {
    if (token === "<<") break;
    if (/^[;&|\n()]$/.test(token)) commands.push([]);
    else commands.at(-1)?.push(unquoted(token).replace(/^\$(HOME|\{HOME\})(?=\/)/, "~"));
  }
  return commands;
}

function unquoted(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'|\\( )/g, "$1$2$3");
}
