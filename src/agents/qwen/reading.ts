import { type SkillDocument, textField } from "../../skills/document";
import { faultsAmong, hasBareRules, type Reading, stringField } from "../common/reading";

export function readSkill(document: SkillDocument): Reading {
  const framed = hasBareRules(document);
  const { fields } = document;
  const name = textField(fields.name) ?? "";
  const description = textField(fields.description) ?? "";
  const faults = faultsAmong({
    "front-matter": !framed,
    "name-missing": framed && !name,
    "name-format": !/^[\w:.-]*$/.test(name) && !/^[\p{L}\p{N}_:.-]*$/u.test(name),
    "description-missing": framed && !description,
  });
  const waits = Array.isArray(fields.paths) && fields.paths.length > 0;
  return {
    name,
    description,
    whenToUse: stringField(fields.when_to_use),
    faults,
    loads: faults.length === 0,
    manual: textField(fields["disable-model-invocation"]) === "true",
    ...(waits ? { dormant: "it waits until a file that matches its paths is touched" } : {}),
  };
}
