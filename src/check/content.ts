import { basename, dirname } from "node:path";
import { FAULT_NOTES, type ParsedSkill } from "../agents/common/reading";
import { messageOf } from "../base/errors";
import type { Reader } from "../cache/reader";
import { parseDocument, type SkillDocument } from "../skills/document";
import { fieldNotices } from "./field-rules";
import { type Finding, wholeFile } from "./finding";
import { idsOf, type Judge, saying } from "./judges";
import { linkNotices } from "./link-rules";
import type { Notice } from "./notice";
import { SkillText } from "./skill-text";
import { syntaxNotices } from "./syntax-rules";

export interface Audience {
  /** The agents that this skill is meant for. */
  readers: readonly Judge[];
  /** Every agent. What only the others would mind is a warning. */
  everyone: readonly Judge[];
  /** Whether breaking the specification is an error even where no reader minds. */
  strict: boolean;
}

/** These reach every reader alike, and cost none of them the skill. */
const FELT_BY_ALL = ["comment", "key-spelling", "broken-reference"];
const GARBLING = ["front-matter", "front-matter-cut", "yaml"];

/** Everything wrong with the text of one `SKILL.md`. `parsed` saves parsing it again. */
export function checkContent(
  reader: Reader,
  { file, text, parsed }: { file: string; text: string; parsed?: SkillDocument },
  { readers, everyone, strict }: Audience,
): Finding[] {
  const refusal = (code: string, message: string) => [
    wholeFile({ code, severity: "error", message, file, agents: idsOf(readers) }),
  ];
  if (text.slice(0, 100).includes("\0")) return refusal("encoding", "The file is not UTF-8 text. Save it as UTF-8.");
  let document: SkillDocument;
  try {
    document = parsed ?? parseDocument(text).document;
  } catch (error) {
    return refusal("unreadable", `${messageOf(error)}.`);
  }

  const folder = basename(dirname(file));
  const source = new SkillText(text);
  const readings = new Map(everyone.map((judge) => [judge, judge.rules.read({ document, folder, text: () => text })]));
  const notices = [
    ...syntaxNotices(source, document),
    ...fieldNotices(source, document, folder),
    ...linkNotices(reader, source, dirname(file)),
  ];
  notices.push(...unexplained([...readings.values()], notices, source));

  return notices.map(({ code, message, span, required, fix }): Finding => {
    const minding = everyone.filter((judge) => readings.get(judge)?.faults.some((fault) => fault === code));
    const harmed = minding.filter((judge) => readers.includes(judge));
    const dropping = harmed.filter((judge) => !readings.get(judge)?.loads);
    const misreading = harmed.filter((judge) => !dropping.includes(judge));
    const effects = saying(dropping, "will not load the skill") + saying(misreading, "will not list it as written");
    return {
      code,
      severity: harmed.length > 0 || (strict && required) ? "error" : "warning",
      message: message + (effects || saying(minding, "would not accept that")),
      file,
      ...source.position(span),
      agents: idsOf(FELT_BY_ALL.includes(code) ? readers : harmed),
      ...(fix ? { fix } : {}),
    };
  });
}

/** Faults that an agent has by a rule of its own, and that do not merely follow from unreadable front matter. */
function unexplained(readings: ParsedSkill[], notices: Notice[], source: SkillText): Notice[] {
  const codes = new Set(notices.map(({ code }) => code));
  const added: Notice[] = [];
  for (const { faults, wrongKey } of readings)
    for (const code of faults) {
      const isGarbled = GARBLING.some((cause) => codes.has(cause));
      if (codes.has(code) || (isGarbled && code !== "file-size" && code !== "key-type")) continue;
      codes.add(code);
      const key = code === "key-type" ? wrongKey : undefined;
      const note = key ? `the value of ${key} has the wrong type` : FAULT_NOTES[code];
      const message = `${note.charAt(0).toUpperCase()}${note.slice(1)}.`;
      added.push({ code, message, span: source.spanOf(key ?? code.replace(/-.*/, "")) });
    }
  return added;
}
