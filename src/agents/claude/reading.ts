import { isYes, type SkillDocument, textField } from "../../skills/document";
import type { Fields } from "../../skills/front-matter";
import { faultsAmong, quoteValues, type Reading, tryYaml, withoutRepeatedKeys } from "../common/reading";

const MAX_BYTES = 1_000_000;
const MAX_FALLBACK = 100;

/** The first `---` anywhere closes the front matter, even in the middle of a line. */
const FRONT_MATTER = /^---\s*\n(.*?)---/s;
/** A line that ends in a carriage return does not match, so a CRLF file gets no repair. */
const ONE_LINE_VALUE = /^([a-zA-Z_-]+):\s+(\S.*)$/;
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]+/gu;

/** A skill is listed however bad its front matter is: the body's first line stands in for the description. */
export function readSkill(document: SkillDocument, folder: string, unnamed = "Skill"): Reading {
  const text = document.head.replace(/^\uFEFF/, "");
  const [whole = "", yaml] = FRONT_MATTER.exec(text) ?? [];
  const closedEarly = yaml !== undefined && yaml !== "" && !yaml.endsWith("\n");
  const parsed = yaml === undefined ? {} : document.form === "valid" && !closedEarly ? document.fields : repair(yaml);
  const fields = parsed ?? {};
  const described = textField(fields.description)?.trim();
  const whenToUse = [fields.when_to_use].flat().map(textField).join(",");
  const description = (described || firstLine(text.slice(whole.length)) || unnamed) + (whenToUse && ` - ${whenToUse}`);
  const alias = textField(fields.name);
  return {
    name: folder,
    ...(alias && alias !== folder && !/\s/.test(alias) ? { alias } : {}),
    description: description.replace(INVISIBLE, " "),
    faults: faultsAmong({
      "file-size": document.bytes > MAX_BYTES,
      "front-matter": yaml === undefined,
      "front-matter-cut": closedEarly,
      yaml: !parsed,
      "description-missing": !described && !whenToUse,
    }),
    loads: document.bytes <= MAX_BYTES,
    manual: isYes(fields["disable-model-invocation"]),
    ...(waitsForPaths(fields.paths) ? { dormant: "it waits until a file that matches its paths is read" } : {}),
  };
}

function repair(yaml: string): Fields | undefined {
  const needsQuotes = (value: string) => !/^(["']).*\1$/.test(value) && /[{}[\]*&#!|>%@`]|: /.test(value);
  const once = withoutRepeatedKeys(yaml);
  const quoted = () => quoteValues(once, ONE_LINE_VALUE, needsQuotes).replace(/^\t+/gm, (tabs) => tabs + tabs);
  return tryYaml(once) ?? tryYaml(quoted().replace(/^\t+/gm, (tabs) => " ".repeat(tabs.length)));
}

function firstLine(body: string): string {
  const line = (/\S.*/.exec(body)?.[0] ?? "").trim().replace(/^#+\s+/, "");
  return line.length > MAX_FALLBACK ? `${line.slice(0, MAX_FALLBACK - 3)}...` : line;
}

function waitsForPaths(paths: unknown): boolean {
  const patterns = [paths].flat().flatMap((item) => (typeof item === "string" ? item.split(",") : []));
  return patterns.some((pattern) => !["", "**", "/**", "**/**"].includes(pattern.trim()));
}
