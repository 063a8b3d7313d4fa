// Reads what a request says outright: use this skill, leave that one, and do not do this.

import { slashCommand } from "./prompt";
import { NAME_MARK, type SkillIndex } from "./skill-index";
import { isUnspaced, runsOf, withoutSeparators } from "./words";

/** Names of skills, each squashed, or as typed if it is a command or has a plugin's prefix. */
export interface NamedSkills {
  requested: string[];
  declined: string[];
}

const CLAUSE_END = /(?<=[.!?;,]\s|[\n。！？；，])|(?=\b(?:but|and) (?:please )?(?:do not|don['’]?t|never)\b)/i;
/** An order to leave something undone. "Don't know" and "don't forget" are not. */
const PROHIBITION =
  /^\W*(?:(?:and|but|please|just|also) )*(?:do not|don['’]?t|never|no need (?:to|for)) (?!forget|hesitate|know|understand|see|think|remember|get|have|like|mind|you)/i;

const SKILL_WORD = /(?<![a-z-])skills?(?![a-z-])|技能|スキル|스킬|навык|скилл?|habilidad/gi;
/** "Run /name" and "use two-words" name a skill without calling it one. */
const NAME_AFTER_VERB =
  /\b(?:use|using|run|invoke|load|with|then) [`"']?(?:\/([\w:-]+)|(\w+(?:[-:]\w+)+))(?![\w/-]|\.\w)/gi;
const PLUGIN_NAME = /([\w-]+:[\w-]+)[`"']? $/;
const MAX_NAME_WORDS = 6;
const MAX_NAME_CHARACTERS = 64;

// These are tested on the words before or after a name, in lower case and joined by spaces.
const NEGATION_BEFORE = new RegExp(
  "(?<!why )\\b(?:don t|dont|not|never|no|stop|avoid|without|instead of|rather than|skip|ignore|except|shouldn t|mustn t" +
    "|sin|sans|sem|ohne|senza|pas|não|nie|nicht|kein\\w*)" +
    "(?: (?:want|need|you|to|for|ever|us\\w+|utili\\w+|uży\\w+|(?:load|run|invok|call|trigger|appl)\\w*|the|that|my|any|de[nmr]?|l[ae]|el|[ao]))*$" +
    "|(?:不要|不用|别|別|无需|不需要|禁止|勿)再?(?:使用|用|调用)?$|(?:не \\S+|без)$",
);
const NEGATION_AFTER =
  /^(?:is not|isn t|should not|shouldn t|must not|nicht|[はを]?(?:使わ|使用しな|なし|不要)|[은는을를]? ?(?:\S+지 마|\S+지 말|없이))/;
/** In "write a review skill" and "fix the review skill", the skill is the subject and not the means. */
const SUBJECT_BEFORE =
  /(?:^| )(?:an?|new|(?:in|of|about|edit|update|fix|improve|rename|delete|remove|create|write|install|uninstall)(?: the| my| our| this)?)$/;

/**
 * Returns the request without its orders to leave something undone, whose words would match the very skills to avoid.
 */
export function withoutProhibitions(text: string): string {
  return text
    .split(CLAUSE_END)
    .filter((clause) => !PROHIBITION.test(clause))
    .join("")
    .trim();
}

export function findNamedSkills(index: SkillIndex, text: string): NamedSkills {
  const isName = (name: string) => name !== "" && index.postings(NAME_MARK + name).length > 0;
  const command = slashCommand(text);
  const named: NamedSkills = { requested: command ? [command] : [], declined: [] };
  function add(name: string, before: readonly string[], after: readonly string[]): void {
    const lead = before.join(" ");
    if (NEGATION_BEFORE.test(lead) || NEGATION_AFTER.test(after.join(" "))) named.declined.push(name);
    else if (!SUBJECT_BEFORE.test(lead)) named.requested.push(name);
  }

  for (const clause of text.split(CLAUSE_END)) {
    const around = (match: RegExpExecArray) => ({
      before: runsOf(clause.slice(Math.max(match.index - 2 * MAX_NAME_CHARACTERS, 0), match.index)),
      after: runsOf(clause.slice(match.index + match[0].length).slice(0, MAX_NAME_CHARACTERS)),
    });
    for (const match of clause.matchAll(SKILL_WORD)) {
      const { before, after } = around(match);
      const inPlugin = PLUGIN_NAME.exec(clause.slice(0, match.index).slice(-2 * MAX_NAME_CHARACTERS))?.[1];
      const { names, lead } = inPlugin
        ? { names: [inPlugin], lead: before.slice(0, -runsOf(inPlugin).length) }
        : namesEnding(before, isName);
      // "My writing skills" names no skill.
      const isPlural = /s$/i.test(match[0]);
      if (names.length > (isPlural ? 1 : 0)) for (const name of names) add(name, lead, after);
      const following = names.length === 0 && !isPlural && nameStarting(after, isName);
      if (following) add(following, before, []);
    }
    for (const match of clause.matchAll(NAME_AFTER_VERB)) {
      const name = match[1] ?? match[2] ?? "";
      const { before, after } = around(match);
      if (isName(withoutSeparators(name.split(":").at(-1) ?? ""))) add(name, before, after);
    }
  }
  return named;
}

/** Returns the names that these words end in, as in "pdf" or "pdf and slides", and the words that lead up to them. */
function namesEnding(words: readonly string[], isName: (name: string) => boolean): { names: string[]; lead: string[] } {
  for (let at = Math.max(words.length - MAX_NAME_WORDS, 0); at < words.length; at++) {
    const [word = "", ...rest] = words.slice(at);
    // In a script without spaces, a name can start at any character.
    for (let offset = 0; offset < (isUnspaced(word) ? word.length : 1); offset++) {
      const name = word.slice(offset) + rest.join("");
      if (!isName(name)) continue;
      const lead = [...words.slice(0, at), word.slice(0, offset)].filter(Boolean);
      const earlier = /^(and|or)$/.test(lead.at(-1) ?? "") ? namesEnding(lead.slice(0, -1), isName) : undefined;
      return earlier?.names.length ? { names: [...earlier.names, name], lead: earlier.lead } : { names: [name], lead };
    }
  }
  return { names: [], lead: [...words] };
}

function nameStarting(words: readonly string[], isName: (name: string) => boolean): string | undefined {
  const rest = /^(called|named)$/.test(words[0] ?? "") ? words.slice(1) : words;
  return rest
    .slice(0, MAX_NAME_WORDS)
    .map((_, at) => rest.slice(0, at + 1).join(""))
    .findLast(isName);
}
