import { basename, dirname, join, relative, sep } from "node:path";
import { UserError } from "../base/errors";
import type { Reader } from "../cache/reader";
import { splitFrontMatter } from "../skills/front-matter";
import { MAX_FOLDERS, SKILL_FILE, type WalkedFolder, walkFolders } from "../skills/walk";
import { type AgentRules, aboutAgents, type Finding, type Fix, fileFinding, idsOf } from "./finding";

/** Something that is a skill, or that its author may take for one. */
export interface FoundFile {
  path: string;
  /** `misnamed`: a `SKILL.md` in another case. `loose`: another Markdown file outside any skill. */
  kind: "skill" | "misnamed" | "loose" | "broken-link";
  /** Whether a folder above its own holds a skill too. */
  nested: boolean;
}

/** A found file, with the skills folder that it lies in. */
export interface PlacedFile extends FoundFile {
  /** The skills folder is unknown when a skill is kept outside one, as in its author's repository. */
  root: string | undefined;
  /** The agents that search there. */
  readers: readonly AgentRules[];
}

const NEVER_SEARCHED = [".git", "node_modules"];

/** Searches more widely than any agent does, in order to find what they miss. */
export function findFiles(reader: Reader, top: string): FoundFile[] {
  const found: FoundFile[] = [];
  const searched = new Set<string>();
  let folders = 0;
  const isLeftOut = (name: string) => NEVER_SEARCHED.includes(name);
  const visit = ({ path: folder, realPath, items, inSkill }: WalkedFolder) => {
    if (++folders >= MAX_FOLDERS)
      throw new UserError(`${top} holds over ${MAX_FOLDERS} folders. Name the skills folders themselves.`);
    const own =
      items.find(({ name }) => name === SKILL_FILE) ?? items.find(({ name }) => name.toLowerCase() === "skill.md");
    if (own && !(inSkill && own.name !== SKILL_FILE)) found.push(describeFile(reader, join(folder, own.name), inSkill));
    if (searched.has(realPath)) return true;
    searched.add(realPath);
    for (const item of items.filter((one) => one !== own && !isLeftOut(one.name))) {
      const path = join(folder, item.name);
      const target = item.isSymbolicLink() ? reader.stat(path) : item;
      if (!target) found.push({ path, kind: "broken-link", nested: inSkill || own !== undefined });
      else if (!inSkill && !own && target.isFile() && /\.md$/i.test(item.name))
        found.push({ path, kind: "loose", nested: false });
    }
    return true;
  };
  walkFolders(reader, top, visit, isLeftOut);
  return found;
}

export function describeFile(reader: Reader, path: string, nested = false): FoundFile {
  if (!reader.exists(path)) return { path, kind: "broken-link", nested: false };
  return { path, kind: basename(path) === SKILL_FILE ? "skill" : "misnamed", nested };
}

/** Checks where a skill is kept, and how its file is named. */
export function checkLayout(reader: Reader, placed: PlacedFile): Finding[] {
  const { path, root, readers } = placed;
  const report = (code: string, message: string, missing: readonly AgentRules[], fix?: Fix) =>
    fileFinding({
      code,
      severity: missing.length > 0 ? "error" : "warning",
      message: message + aboutAgents(missing, "will not find the skill"),
      file: path,
      agents: idsOf(missing),
      ...(fix ? { fix } : {}),
    });

  if (placed.kind === "broken-link") {
    if (!root && !placed.nested && basename(path) !== SKILL_FILE) return [];
    return [report("broken-link", "Broken link: its target is missing.", placed.nested ? [] : readers)];
  }
  if (placed.kind === "loose") {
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
  if (placed.kind === "misnamed") {
    const fix = { title: `Rename to ${SKILL_FILE}`, rename: join(dirname(path), SKILL_FILE) };
    findings.push(report("file-name", `The file must be named ${SKILL_FILE}, in that case.`, readers, fix));
  }
  const skipsLinks = readers.filter(({ rules }) => rules.skipsLinkedFiles);
  if (
    skipsLinks.length > 0 &&
    reader.list(dirname(path)).some((item) => item.name === SKILL_FILE && item.isSymbolicLink())
  )
    findings.push(report("linked-file", `${SKILL_FILE} is itself a link. Link its folder instead.`, skipsLinks));

  const missing = readers.filter((agent) => !searchReaches(agent, placed));
  if (root && missing.length > 0) {
    const finding = report("depth", whyMissed(placed, root, missing), missing);
    // Skills often carry others as examples, and a folder that is not searched is a common way to put some aside.
    const isPutAside = foldersBetween(root, dirname(path)).some((name) => isSkipped(name, missing));
    findings.push(placed.nested || isPutAside ? { ...finding, severity: "warning" } : finding);
  }
  return findings;
}

/** Tells whether the agent's search gets as far as this skill's folder. */
export function searchReaches({ rules: { walk } }: AgentRules, { path, root, nested }: PlacedFile): boolean {
  if (!root) return true;
  const folders = foldersBetween(root, path);
  if (folders.length === 0) return walk.rootIsSkill === true;
  return folders.length <= walk.depth && (walk.nested || !nested) && !folders.some((name) => walk.skipFolder?.(name));
}

function whyMissed({ path, nested }: PlacedFile, root: string, missing: readonly AgentRules[]): string {
  const folders = foldersBetween(root, path);
  if (folders.length === 0) return `${SKILL_FILE} is in the skills folder itself, and needs a folder of its own.`;
  if (nested) return "The skill is inside another skill.";
  const skipped = folders.find((name) => isSkipped(name, missing));
  if (skipped) return `The skill is in ${skipped}, a folder that is not searched.`;
  return `The skill is too deep: ${folders.length} folders below ${basename(root)}.`;
}

function foldersBetween(root: string, file: string): string[] {
  return relative(root, dirname(file)).split(sep).filter(Boolean);
}

function isSkipped(folder: string, agents: readonly AgentRules[]): boolean {
  return folder.startsWith(".") || agents.some(({ rules }) => rules.walk.skipFolder?.(folder));
}
