import { basename, dirname, join, relative, sep } from "node:path";
import type { Reader } from "../cache/reader";
import { splitFrontMatter } from "../skills/front-matter";
import { SKILL_FILE } from "../skills/walk";
import { type Finding, type Fix, wholeFile } from "./finding";
import { idsOf, type Judge, saying } from "./judges";
import type { Sighting } from "./sightings";

/** A sighting, with the skills folder that it lies in. */
export interface Subject extends Sighting {
  /** Unknown for a skill that is kept somewhere else than it will be installed. */
  root: string | undefined;
  /** The agents that search there. */
  readers: readonly Judge[];
}

/** What is wrong with where a skill lies, or with how its file is named. */
export function checkLayout(reader: Reader, subject: Subject): Finding[] {
  const { path, root, readers } = subject;
  const report = (code: string, message: string, missing: readonly Judge[], fix?: Fix) =>
    wholeFile({
      code,
      severity: missing.length > 0 ? "error" : "warning",
      message: message + saying(missing, "will not find the skill"),
      file: path,
      agents: idsOf(missing),
      ...(fix ? { fix } : {}),
    });

  if (subject.kind === "broken-link") {
    if (!root && !subject.nested && basename(path) !== SKILL_FILE) return [];
    return [report("broken-link", "Broken link: its target is missing.", subject.nested ? [] : readers)];
  }
  if (subject.kind === "loose") {
    const isSkillLike =
      dirname(path) === root && /^description:/m.test(splitFrontMatter(reader.text(path) ?? "").yaml ?? "");
    if (!isSkillLike || /^readme/i.test(basename(path))) return [];
    const rename = join(path.slice(0, -".md".length), SKILL_FILE);
    const place = relative(dirname(path), rename);
    return [
      report("depth", `A skill needs a folder of its own: ${place}.`, readers, { title: `Move to ${place}`, rename }),
    ];
  }

  const findings: Finding[] = [];
  if (subject.kind === "misnamed") {
    const fix = { title: `Rename to ${SKILL_FILE}`, rename: join(dirname(path), SKILL_FILE) };
    findings.push(report("file-name", `The file must be named ${SKILL_FILE}, in that case.`, readers, fix));
  }
  const skipsLinks = readers.filter(({ rules }) => rules.skipsLinkedFiles);
  if (
    skipsLinks.length > 0 &&
    reader.list(dirname(path)).some((item) => item.name === SKILL_FILE && item.isSymbolicLink())
  )
    findings.push(report("linked-file", `${SKILL_FILE} is itself a link. Link its folder instead.`, skipsLinks));

  const missing = readers.filter((judge) => !reaches(judge, subject));
  if (root && missing.length > 0) {
    const finding = report("depth", whyMissed(subject, root, missing), missing);
    // Skills often carry others as examples, and a folder that is not searched is a common way to put some aside.
    const isPutAside = foldersBetween(root, dirname(path)).some((name) => isSkipped(name, missing));
    findings.push(subject.nested || isPutAside ? { ...finding, severity: "warning" } : finding);
  }
  return findings;
}

/** Whether the agent's search gets as far as this skill's folder. */
export function reaches({ rules: { walk } }: Judge, { path, root, nested }: Subject): boolean {
  if (!root) return true;
  const folders = foldersBetween(root, path);
  if (folders.length === 0) return walk.rootIsSkill === true;
  return folders.length <= walk.depth && (walk.nested || !nested) && !folders.some((name) => walk.skipFolder?.(name));
}

function whyMissed({ path, nested }: Subject, root: string, missing: readonly Judge[]): string {
  const folders = foldersBetween(root, path);
  if (folders.length === 0) return `${SKILL_FILE} lies in the skills folder itself, and needs a folder of its own.`;
  if (nested) return "The skill lies inside another skill.";
  const skipped = folders.find((name) => isSkipped(name, missing));
  if (skipped) return `The skill lies in ${skipped}, a folder that is not searched.`;
  return `The skill lies too deep: ${folders.length} folders below ${basename(root)}.`;
}

function foldersBetween(root: string, file: string): string[] {
  return relative(root, dirname(file)).split(sep).filter(Boolean);
}

function isSkipped(folder: string, judges: readonly Judge[]): boolean {
  return folder.startsWith(".") || judges.some(({ rules }) => rules.walk.skipFolder?.(folder));
}
