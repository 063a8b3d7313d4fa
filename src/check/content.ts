import { basename, dirname, join } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { FAULT_NOTES, type ParsedSkill } from "../agents/common/parsed-skill";
import { messageOf } from "../base/errors";
import type { Reader } from "../cache/reader";
import { parseDocument, type SkillDocument } from "../skills/document";
import { vagueIssues } from "./description-rules";
import { fieldIssues } from "./field-rules";
import { type AgentRules, aboutAgents, type Finding, fileFinding, idsOf } from "./finding";
import { SkillText, type TextIssue } from "./skill-text";
import { syntaxIssues } from "./syntax-rules";

export interface Audience {
  /** The agents that this skill is meant for. */
  readers: readonly AgentRules[];
  /** A problem that affects none of the readers, but another of these agents, is a warning. */
  allAgents: readonly AgentRules[];
  /** Whether breaking the specification is an error even when it affects no reader. */
  strict: boolean;
}

/** These problems affect every reader alike, though each still loads the skill. */
const AFFECTS_EVERY_READER = ["comment", "key-spelling", "broken-reference", "description-vague"];
const UNREADABLE_FRONT_MATTER = ["front-matter", "front-matter-cut", "yaml"];

/** Finds the problems in the text of one `SKILL.md`. Pass `parsed` to save parsing it again. */
export function checkContent(
  reader: Reader,
  { file, text, parsed }: { file: string; text: string; parsed?: SkillDocument },
  { readers, allAgents, strict }: Audience,
): Finding[] {
  const fileError = (code: string, message: string) => [
    fileFinding({ code, severity: "error", message, file, agents: idsOf(readers) }),
  ];
  if (text.slice(0, 100).includes("\0")) return fileError("encoding", "The file is not UTF-8 text. Save it as UTF-8.");
  let document: SkillDocument;
  try {
    document = parsed ?? parseDocument(text);
  } catch (error) {
    return fileError("unreadable", `${messageOf(error)}.`);
  }

  const folder = basename(dirname(file));
  const source = new SkillText(text);
  const parsedBy = new Map(allAgents.map((agent) => [agent, agent.rules.read({ document, folder, text: () => text })]));
  const issues = [
    ...syntaxIssues(source, document),
    ...fieldIssues(source, document, folder),
    ...(readers.length > 0 ? vagueIssues(source, document, folder) : []),
    ...linkIssues(reader, source, dirname(file)),
  ];
  issues.push(...agentSpecificIssues([...parsedBy.values()], issues, source));

  return issues.map(({ code, message, span, required, fix }): Finding => {
    const objecting = allAgents.filter((agent) => parsedBy.get(agent)?.faults.some((fault) => fault === code));
    const affected = objecting.filter((agent) => readers.includes(agent));
    const dropping = affected.filter((agent) => !parsedBy.get(agent)?.loads);
    const misreading = affected.filter((agent) => !dropping.includes(agent));
    const effects =
      aboutAgents(dropping, "will not load the skill") + aboutAgents(misreading, "will not list it as written");
    return {
      code,
      severity: affected.length > 0 || (strict && required) ? "error" : "warning",
      message: message + (effects || aboutAgents(objecting, "would not accept that")),
      file,
      ...source.position(span),
      agents: idsOf(AFFECTS_EVERY_READER.includes(code) ? readers : affected),
      ...(fix ? { fix } : {}),
    };
  });
}

/** Returns what breaks one agent's own rules, unless it merely follows from unreadable front matter. */
function agentSpecificIssues(parsedBy: ParsedSkill[], issues: TextIssue[], source: SkillText): TextIssue[] {
  const codes = new Set(issues.map(({ code }) => code));
  const added: TextIssue[] = [];
  for (const { faults, wrongKey } of parsedBy)
    for (const code of faults) {
      const isUnreadable = UNREADABLE_FRONT_MATTER.some((cause) => codes.has(cause));
      if (codes.has(code) || (isUnreadable && code !== "file-size" && code !== "key-type")) continue;
      codes.add(code);
      const key = code === "key-type" ? wrongKey : undefined;
      const note = key ? `the value of ${key} has the wrong type` : FAULT_NOTES[code];
      const message = `${note.charAt(0).toUpperCase()}${note.slice(1)}.`;
      added.push({ code, message, span: source.spanOf(key ?? code.replace(/-.*/, "")) });
    }
  return added;
}

const FENCE = /^\s*(`{3,}|~{3,})/;
/** This matches the target of an inline link. It also matches code spans, so that links in them can be skipped. */
const CODE_OR_LINK = /`[^`]*`|\]\((?:<([^<>]{1,500})>|([^\s()<>]{1,500}))(?: "[^"]{0,500}")?\)/g;
/** An address, an anchor, an absolute path or a placeholder. */
const NOT_A_LOCAL_FILE = /^([a-z][a-z0-9+.-]*:|[#/~])|[${}*]|\.\.\./i;

/** Finds Markdown links in the body to files that the skill does not have. */
function linkIssues(reader: Reader, source: SkillText, folder: string): TextIssue[] {
  if (!source.text.includes("](")) return [];
  const issues: TextIssue[] = [];
  let fence: string | undefined;
  let offset = source.bodyStart;
  for (const line of source.text.slice(source.bodyStart).split("\n")) {
    const mark = FENCE.exec(line)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    for (const match of fence || mark || !line.includes("](") ? [] : line.matchAll(CODE_OR_LINK)) {
      const target = (match[1] ?? match[2] ?? "").replace(/(?<=.)[#?].*/, "");
      // A bare word, as in [text](url), is an example and not a file.
      if (NOT_A_LOCAL_FILE.test(target) || !/[./]/.test(target)) continue;
      if (reader.exists(join(folder, decodePercents(target)))) continue;
      const span = { start: offset + match.index + "](".length, end: offset + match.index + match[0].length - 1 };
      issues.push({ code: "broken-reference", message: `Broken link: ${target} does not exist.`, span });
    }
    offset += line.length + 1;
  }
  return issues;
}
