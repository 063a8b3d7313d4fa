import { type SkillDocument, textField } from "../../skills/document";
import {
  faultsAmong,
  hasBom,
  hasFrontMatter,
  isLongerThan,
  quoteValues,
  type Reading,
  strictFields,
} from "../common/reading";

const MAX_NAME = 64;
const ONE_LINE_VALUE = /^(\s*[^:\s][^:]*):\s+([^"'|>\s].*?)(?:\s+#.*)?\s*$/;

export function readSkill(document: SkillDocument, folder: string): Reading {
  const framed = hasFrontMatter(document);
  const fields = strictFields(document, (yaml) =>
    quoteValues(yaml, ONE_LINE_VALUE, (value) => /:\s|^[[{@`]/.test(value)),
  );
  const name = oneLine(fields?.name) || folder;
  const description = oneLine(fields?.description);
  const faults = faultsAmong({
    bom: hasBom(document),
    "front-matter": !framed,
    yaml: framed && !fields,
    "name-length": isLongerThan(name, MAX_NAME),
    "description-missing": framed && fields !== undefined && !description,
  });
  return { name, description, faults, loads: faults.length === 0 };
}

function oneLine(value: unknown): string {
  return (textField(value) ?? "").replace(/\s{2,}|[^\S ]|\x85/g, " ").trim();
}
