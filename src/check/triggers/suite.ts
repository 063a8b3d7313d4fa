import { basename, dirname, join } from "node:path";
import { byCodeUnits } from "../../base/collections";
import { UserError } from "../../base/errors";
import { expandPath, type Host, isInside } from "../../base/host";
import { withForwardSlashes } from "../../base/text";
import { Reader } from "../../cache/reader";
import { openCatalog } from "../../catalog/catalog";
import { describeSkill, INSTALLED_PACKAGES, whyUnreadable } from "../../catalog/scan";
import type { Skill } from "../../catalog/skill";
import { Documents } from "../../skills/documents";
import { MAX_DEPTH, SKILL_FILE, walkSkills } from "../../skills/walk";
import { readConfig } from "../../store/config";
import { CASES_FOLDER, type FileMessage, jsonFilesOf, readCases, type TriggerCase } from "./cases";

/** The skills at or below some paths, and their cases. */
export interface TriggerSuite {
  skills: Skill[];
  cases: SkillCase[];
  errors: FileMessage[];
  notes: FileMessage[];
}

export interface SkillCase extends TriggerCase {
  /** The name of the skill that the case is about, and its `SKILL.md`. */
  skill: string;
  skillPath: string;
}

/** A skill inside `evals` is the input of some test, and no rival. */
const NOT_SEARCHED = [".git", CASES_FOLDER, ...INSTALLED_PACKAGES];

/** A path may be a folder to search, a `SKILL.md`, or something in a skill's `evals`, which limits the cases to it. */
export function findSuite(host: Host, paths: readonly string[]): TriggerSuite {
  const reader = new Reader(host.env);
  const documents = new Documents(reader);
  const suite: TriggerSuite = { skills: [], cases: [], errors: [], notes: [] };
  const note = (file: string, message: string) =>
    suite.notes.push({ file, line: 1, column: 1, message: `${message}.` });
  const found = new Map<string, { path: string; files: Set<string> }>();
  for (const given of paths.map((path) => expandPath(host, path))) {
    if (!reader.exists(given)) throw new UserError(`${given} does not exist.`);
    const owner = skillAbove(reader, given);
    const skipFolder = (name: string) => owner !== undefined || NOT_SEARCHED.includes(name);
    const walk = walkSkills(reader, owner ?? given, { depth: MAX_DEPTH, nested: true, rootIsSkill: true, skipFolder });
    for (const { path, message } of walk.problems) note(path, message);
    for (const { path, realPath } of walk.found) {
      const skill = found.get(realPath) ?? { path, files: new Set() };
      found.set(realPath, skill);
      // Another link to a skill leads to the same cases.
      if (skill.path !== path) continue;
      const files = jsonFilesOf(reader, dirname(path));
      for (const file of files.includes(given) ? [given] : files) skill.files.add(file);
    }
  }

  // Skills that tie are ranked in this order, so it must not depend on the file system.
  const inOrder = [...found].sort(([, a], [, b]) =>
    byCodeUnits(withForwardSlashes(a.path), withForwardSlashes(b.path)),
  );
  for (const [realPath, { path, files }] of inOrder) {
    const read = [...files].map((file) => readCases(reader, dirname(path), file));
    const document = documents.get(realPath);
    const flaw = document ? whyUnreadable(document) : documents.problems.at(-1)?.message;
    suite.errors = suite.errors.concat(read.flatMap(({ errors }) => errors));
    suite.notes = suite.notes.concat(read.flatMap(({ notes }) => notes));
    if (!document || flaw) {
      const hasCases = read.some(({ cases }) => cases.length > 0);
      (hasCases ? suite.errors : suite.notes).push({ file: path, line: 1, column: 1, message: `${flaw}.` });
      continue;
    }
    const skill = describeSkill(document, { path, realPath, source: "" });
    suite.skills.push({ ...skill, places: [{ path, scope: "project", agents: [] }] });
    for (const one of read.flatMap(({ cases }) => cases))
      suite.cases.push({ ...one, skill: skill.name, skillPath: path });
  }
  for (const { path, message } of reader.problems) suite.errors.push({ file: path, line: 1, column: 1, message });
  return suite;
}

/** The cases under one folder, which are ranked against that folder's skills as `skrt test FOLDER` would. */
export interface FolderCases {
  folder: string;
  cases: SkillCase[];
  errors: FileMessage[];
}

/** Searches the workspace's folders, and the user's skills folders outside them. */
export async function findFolderCases(host: Host): Promise<FolderCases[]> {
  // A window with no folder works in the home, which is too large to search.
  const projects = [host.cwd, ...(host.otherProjects ?? [])].filter((folder) => !isInside(folder, host.home));
  const catalog = await openCatalog(host, readConfig(host));
  const folders = [...projects, ...catalog.folders().flatMap(({ path, exists }) => (exists ? path : []))];
  const outermost = folders.filter((folder, at) => !folders.slice(0, at).some((earlier) => isInside(earlier, folder)));
  const seen = new Set<string>();
  return outermost.flatMap((folder) => {
    const { skills, cases, errors } = findSuite(host, [folder]);
    // A skill that is linked into several folders is tested in the first.
    const repeated = new Set(skills.filter(({ realPath }) => seen.has(realPath)).map(({ path }) => path));
    for (const { realPath } of skills) seen.add(realPath);
    const own = cases.filter(({ skillPath }) => !repeated.has(skillPath));
    return own.length + errors.length > 0 ? { folder, cases: own, errors } : [];
  });
}

/** Returns the folder of the skill that a `SKILL.md`, an `evals` folder or a file of cases belongs to. */
function skillAbove(reader: Reader, path: string): string | undefined {
  if (basename(path) === SKILL_FILE) return dirname(path);
  const isFile = !reader.stat(path)?.isDirectory();
  for (let inner = path; inner !== dirname(inner); inner = dirname(inner)) {
    if (basename(inner) === CASES_FOLDER && reader.exists(join(dirname(inner), SKILL_FILE))) return dirname(inner);
    if (!isFile) return undefined;
  }
  throw new UserError(`${path} is neither a ${SKILL_FILE} nor a file in a skill's ${CASES_FOLDER} folder.`);
}
