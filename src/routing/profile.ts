import { type Counts, nameTerm, packCounts } from "./skill-index";
import { squash, termOf, wordsOf } from "./words";

export interface SkillText {
  /** Its own name first, then those of its folders. */
  names: readonly string[];
  description: string;
  whenToUse: string;
  body: string;
}

/** All that the index keeps of one skill. */
export interface Profile {
  /** Each term with its packed counts. */
  terms: Map<string, number>;
  descriptionLength: number;
  bodyLength: number;
  /** What a model reads of it. */
  passage: string;
}

/** `stems` remembers each word's term from one skill to the next. */
export function profileOf(text: SkillText, stems: Map<string, string>): Profile {
  const counts = new Map<string, Counts>();
  function count(field: keyof Counts, part: string): number {
    const words = wordsOf(part);
    for (const word of words) {
      let term = stems.get(word);
      if (term === undefined) stems.set(word, (term = termOf(word)));
      let held = counts.get(term);
      if (!held) counts.set(term, (held = { name: 0, description: 0, refused: 0, body: 0 }));
      held[field]++;
    }
    return words.length;
  }
  count("name", text.names.join(" "));
  const descriptionLength = count("description", `${text.description} ${text.whenToUse}`);
  const bodyLength = count("body", text.body);
  const terms = new Map([...counts].map(([term, held]) => [term, packCounts(held)]));
  for (const name of text.names) terms.set(nameTerm(squash(name)), 0);
  return { terms, descriptionLength, bodyLength, passage: `${text.names[0]}: ${text.description}` };
}
