import { join } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import type { Reader } from "../cache/reader";
import type { Notice } from "./notice";
import type { SkillText } from "./skill-text";

const FENCE = /^\s*(`{3,}|~{3,})/;
/** A code span, which is passed over, or the target of an inline link. */
const CODE_OR_LINK = /`[^`]*`|\]\((?:<([^<>]{1,500})>|([^\s()<>]{1,500}))(?: "[^"]{0,500}")?\)/g;
/** An address, an anchor, an absolute path or a placeholder. */
const NOT_A_LOCAL_FILE = /^([a-z][a-z0-9+.-]*:|[#/~])|[${}*]|\.\.\./i;

/** Markdown links in the body to files that the skill does not have. */
export function linkNotices(reader: Reader, source: SkillText, folder: string): Notice[] {
  if (!source.text.includes("](")) return [];
  const notices: Notice[] = [];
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
      notices.push({ code: "broken-reference", message: `Broken link: ${target} does not exist.`, span });
    }
    offset += line.length + 1;
  }
  return notices;
}
