// Finds the descriptions that load, but that keep a skill from being chosen. All of these are warnings.
import type { AgentContext } from "../agents/context";
import type { Entry, ScanContext } from "../agents/listing";
import { isListed } from "../agents/visibility";
import { groupBy } from "../base/collections";
import { shortPath } from "../base/host";
import { count, formatNumber } from "../base/text";
import { splitRefusals } from "../ranking/refusal";
import { wordsOf } from "../ranking/words";
import { findCompetitors } from "../search/competing";
import { contentStem, contentWords } from "../search/descriptions";
import { isRouterSkill } from "../setup/parked";
import type { SkillDocument } from "../skills/document";
import { type AgentRules, type Finding, idsOf } from "./finding";
import type { Inventories } from "./listings";
import { SkillText, type TextIssue } from "./skill-text";

/** The text that skill templates come with. */
const PLACEHOLDER = /^\W*(?:TODO|TBD|FIXME)\s*(?:[:\].-]|$)|^Replace (?:this )?with (?:a )?description/i;
/** Where a description starts to say when the skill is to be used. */
const TRIGGER_OPENING =
  /^When\b|\bwhen(?:ever)? (?:the |a )?users?\b|\b(?:use[ds]?|invoked?|activates?|load)(?: (?:this|it|skill|proactively|only))* (?:when|whenever|for|if)\b|\btrigger(?:s|ed)?(?: (?:on|when|with|by|include)\b|(?: \w+)?:)|使用場面|触发|觸發|Используй/i;
/** An agent that sends fewer characters than this leaves no room to reorder a description. Its budget is the problem. */
const ROOM_TO_REORDER = 150;
/** A trigger clause needs this many words of its own to say anything. */
const ENOUGH_WORDS = 3;
const LOST_SHARE = 0.7;
const WORDS_SHOWN = 4;

/** Reports a description that says no more than the skill's name does. */
export function vagueIssues(source: SkillText, { fields, authored }: SkillDocument, folder: string): TextIssue[] {
  if (!authored.modelInvocable || typeof fields.description !== "string" || fields.description.trim() === "") return [];
  const cause = PLACEHOLDER.test(authored.description)
    ? "is still a placeholder"
    : whyVague(`${authored.description} ${authored.whenToUse}`, authored.name ?? folder);
  if (!cause) return [];
  const message = `The description ${cause}. Say what the skill does and when to use it, in the words of a request.`;
  return [{ code: "description-vague", message, span: source.spanOf("description") }];
}

/** It stops as soon as it has two words, of which one is not in the name. Most descriptions get there at once. */
function whyVague(description: string, name: string): string | undefined {
  const named = contentWords(name);
  const stems = new Set<string>();
  let addsToName = false;
  for (const word of wordsOf(description)) {
    const stem = contentStem(word);
    if (!stem) continue;
    addsToName ||= !named.has(stem);
    if (stems.add(stem).size > 1 && addsToName) return undefined;
  }
  return stems.size <= 1 ? "is too vague for the skill to be found" : "only repeats the name";
}

/** Reports each skill whose description competes with another in some agent's listing, and names its closest rival. */
export async function checkCompeting(
  context: ScanContext,
  inventories: Inventories,
  { caches }: { caches: boolean },
): Promise<Finding[]> {
  const listed = [...inventories].flatMap(([agent, { entries }]) =>
    entries.filter((entry) => isAuthored(entry) && isListed(entry)).map((entry) => ({ agent, entry })),
  );
  const skills = [...groupBy(listed, ({ entry }) => [entry.realPath])].flatMap(([realPath, listings]) => {
    const { authored, hash = "" } = context.documents.get(realPath) ?? {};
    const entry = listings[0]?.entry;
    if (!authored?.modelInvocable || !entry) return [];
    const description = `${authored.description} ${authored.whenToUse}`;
    const readers = listings.map(({ agent }) => agent);
    const name = authored.name ?? entry.name;
    return { name, description, hash, listedAs: entry.name, agents: idsOf(readers), entry, readers };
  });
  // Exact copies do the same thing, and two skills of one name are reported as a clash.
  const pairs = await findCompetitors(caches ? context.host : undefined, skills);
  const bySkill = groupBy(pairs, (pair) => pair.skills.map(({ entry }) => entry.realPath));
  return skills.flatMap((skill) => {
    const [closest, ...others] = bySkill.get(skill.entry.realPath) ?? [];
    const rival = closest?.skills.find((one) => one !== skill);
    if (!closest || !rival) return [];
    const message =
      `The description competes with that of ${rival.entry.name} (${shortPath(context.host, rival.entry.path)})` +
      `${others.length > 0 ? ` and ${count(others.length, "other")}` : ""}: both have ${quoted(closest.words)}. ` +
      "Say what sets this skill apart, or keep only one.";
    const agents = skill.readers.filter((agent) => rival.readers.includes(agent));
    return warning(context, skill.entry, { code: "description-competes", message }, agents);
  });
}

/** Reports each description that an agent cuts before it says when to use the skill. */
export function checkCutTriggers(
  context: AgentContext,
  inventories: Inventories,
  model: string | undefined,
): Finding[] {
  const cuts = [...inventories].flatMap(([agent, inventory]) => {
    if (!inventory.entries.some(isAuthored)) return [];
    const { rows, estimated } = agent.renderer(context, inventory, { model })(inventory.entries);
    return rows.flatMap(({ entry, sentDescription: sent }) => {
      if (sent === undefined || !isAuthored(entry)) return [];
      const isFirstLine = /^\s*\n/.test(entry.description.slice(sent.length));
      const lost = isFirstLine || sent.length >= ROOM_TO_REORDER ? lostTriggerWords(entry, sent) : [];
      const part = isFirstLine
        ? "first line"
        : `first ${formatNumber(sent.length)} characters${estimated ? " or so" : ""}`;
      return lost.length > 0 ? { agent, entry, lost, effect: `${agent.title} sends only its ${part}` } : [];
    });
  });
  return [...groupBy(cuts, ({ entry }) => [entry.realPath]).values()].flatMap((ofSkill) => {
    const [first] = ofSkill;
    if (!first) return [];
    const message =
      `The description's trigger words are cut off, such as ${quoted(first.lost)}: ` +
      `${ofSkill.map(({ effect }) => effect).join(", and ")}. Say at the start of the description when to use the skill.`;
    const agents = ofSkill.map(({ agent }) => agent);
    return warning(context, first.entry, { code: "description-cut", message }, agents);
  });
}

/** Returns the words of the trigger clause that are not sent, unless what is sent already says much the same. */
function lostTriggerWords({ name, description }: Entry, sent: string): string[] {
  const { purpose } = splitRefusals(description);
  const start = purpose.search(TRIGGER_OPENING);
  if (start < 0) return [];
  const before = contentWords(`${name} ${purpose.slice(0, start)}`);
  const kept = contentWords(`${name} ${sent}`);
  const triggers = [...contentWords(purpose.slice(start))];
  const lost = triggers.filter(([stem]) => !kept.has(stem)).map(([, { word }]) => word);
  const sentOfClause = triggers.filter(([stem]) => kept.has(stem) && !before.has(stem)).length;
  const isLost = lost.length >= Math.max(ENOUGH_WORDS, LOST_SHARE * triggers.length) && sentOfClause < ENOUGH_WORDS;
  return isLost ? lost : [];
}

function isAuthored({ kind, scope, name }: Entry): boolean {
  return kind === "skill" && scope !== "builtin" && !isRouterSkill(name);
}

function warning(
  { reader }: AgentContext,
  entry: Entry,
  issue: Pick<Finding, "code" | "message">,
  agents: readonly AgentRules[],
): Finding {
  const source = new SkillText(reader.text(entry.realPath) ?? "");
  const position = source.position(source.spanOf("description"));
  return { ...issue, severity: "warning", file: entry.path, ...position, agents: idsOf(agents) };
}

function quoted(words: readonly string[]): string {
  return words
    .slice(0, WORDS_SHOWN)
    .map((word) => `"${word}"`)
    .join(", ");
}
