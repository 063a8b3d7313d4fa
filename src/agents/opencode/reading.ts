import type { SkillDocument } from "../../skills/document";
import { faultsAmong, hasFrontMatter, quoteValues, type Reading, strictFields, stringField } from "../common/reading";

const ONE_LINE_VALUE = /^([a-zA-Z_]\w*)\s*:\s*([^"'\s].*?)\s*$/;

export function readSkill(document: SkillDocument): Reading {
  const framed = hasFrontMatter(document);
  const fields = strictFields(document, (yaml) => quoteValues(yaml, ONE_LINE_VALUE, (value) => value.includes(":")));
  const readable = framed && fields !== undefined;
  const name = stringField(fields?.name);
  const description = stringField(fields?.description);
  return {
    name: name ?? "",
    description: description ?? "",
    faults: faultsAmong({
      "front-matter": !framed,
      yaml: framed && !fields,
      "name-missing": readable && name === undefined,
      "description-missing": readable && description === undefined,
    }),
    // A description may be absent, but one that is there must be text.
    loads: readable && name !== undefined && fields.description === description,
    ...(description === undefined ? { dormant: "it is listed only with a description" } : {}),
  };
}
