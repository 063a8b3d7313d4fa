import { frameOf } from "../common/agent-yaml";
import { faultsAmong, hasBom, type ParsedSkill, type SkillFile, stringField } from "../common/reading";

const FRONT_MATTER = /^---\r?\n(.*?)\r?\n---/s;

export function readSkill(file: SkillFile): ParsedSkill {
  const frame = frameOf(file, FRONT_MATTER);
  const fields = frame?.fields;
  const parsed = { name: stringField(fields?.name), description: stringField(fields?.description) };
  const complete = parsed.name !== undefined && parsed.description !== undefined;
  const { name, description } = complete ? parsed : readByLine(frame?.yaml ?? "");
  const faults = faultsAmong({
    bom: hasBom(file.document),
    "front-matter": !frame,
    "name-missing": frame && name === undefined,
    "description-missing": frame && description === undefined,
  });
  const safeName = (name ?? "").replace(/[:\\/<>*?"|]/g, "-");
  return { name: safeName, description: description ?? "", faults, loads: faults.length === 0 };
}

/** Where YAML gives no two strings, the last line for each key is taken as written, quotes included. */
function readByLine(yaml: string): { name: string | undefined; description: string | undefined } {
  const last = (pattern: RegExp) => [...yaml.matchAll(pattern)].at(-1)?.[1];
  return {
    name: last(/^[ \t]*name:(.*)/gm)?.trim(),
    description: last(/^[ \t]*description:(.*(?:\r?\n[ \t]+\S.*)*)/gm)
      ?.split("\n")
      .map((line) => line.trim())
      .join(" ")
      .trim(),
  };
}
