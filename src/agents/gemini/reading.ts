import type { SkillDocument } from "../../skills/document";
import { faultsAmong, hasBareRules, hasBom, type Reading, strictFields, stringField, yamlOf } from "../common/reading";

export function readSkill(document: SkillDocument): Reading {
  const framed = hasBareRules(document);
  const fields = strictFields(document);
  const parsed = { name: stringField(fields?.name), description: stringField(fields?.description) };
  const complete = parsed.name !== undefined && parsed.description !== undefined;
  const { name, description } = complete ? parsed : readByLine(yamlOf(document));
  const faults = faultsAmong({
    bom: hasBom(document),
    "front-matter": !framed,
    "name-missing": framed && name === undefined,
    "description-missing": framed && description === undefined,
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
