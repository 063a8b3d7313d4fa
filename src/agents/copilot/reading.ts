import type { SkillDocument } from "../../skills/document";
import { faultsAmong, hasFrontMatter, type Reading, strictFields, stringField } from "../common/reading";

const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;

export function readSkill(document: SkillDocument, folder: string): Reading {
  const framed = hasFrontMatter(document);
  const fields = strictFields(document);
  const name = (stringField(fields?.name) ?? folder).trim();
  const description = stringField(fields?.description)?.trim();
  const faults = faultsAmong({
    "front-matter": !framed,
    yaml: framed && !fields,
    "name-length": name.length > MAX_NAME,
    "description-length": (description?.length ?? 0) > MAX_DESCRIPTION,
  });
  return {
    name: name.replaceAll(" ", "-"),
    description: description || document.firstLine,
    faults,
    loads: faults.length === 0,
    manual: fields?.["disable-model-invocation"] === true,
  };
}
