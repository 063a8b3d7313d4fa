import type { SkillIndex } from "./skill-index";

// Japanese, Korean and Russian spell technical English by its sound. A model knows few such words, and no product names.

const SPELT_BY_SOUND = /[ァ-ヶー]{3,}|[가-힣]{2,}|[а-яё]{4,}/g;

// In these tables "a" is any vowel, "u" a vowel that may only be there to carry its consonant, and "-" no sound.
/** From ァ to ヶ. */
const KATAKANA =
  `a a a a a a a a a a ka ga ku ga ku gu ka ga ka ga sa za su zu su zu sa za sa za ta da cu zu - cu zu ta da tu
du na na na na na ha ba pa ha ba pa hu bu pu ha ba pa ha ba pa ma ma mu ma ma a a a a a a ra ra ru ra ra a a a a a n bu ka
ka`.split(/\s/);
/** A Korean syllable is a start, a vowel and an end. */
const HANGUL_START = "g k n d t r m b p s s - z z c k t p h".split(" ");
const HANGUL_VOWEL = "aaaaaaaaaaaaaaaauauau";
const HANGUL_END = "- k k k n n n t r r r r r r r r m p p t t N t t k t p -".split(" ");
/** From а to я. */
const CYRILLIC = "a b b g d a z z a a k r m n a p r s t a h h c c s s - a - a a a".split(" ");

/** How English may spell each sound. */
const SPELLINGS: Record<string, string> = {
  a: "(?:[aeiouyw]+(?:r+|gh)?)",
  u: "(?:[aeiouyw]+r?)?",
  b: "[bv]+",
  c: "(?:t?ch|t[sz]?|c|z)",
  d: "(?:d+|th)",
  g: "(?:g+h?|x)",
  h: "(?:[fh]+|ph|wh)",
  k: "(?:[ckq]+h?|x)",
  m: "[mn]+",
  n: "[nm]+",
  N: "ng?",
  p: "(?:[pf]+|ph)",
  r: "[lr]+",
  s: "(?:s+[ch]?|c|th|t(?=i)|(?<=x))",
  t: "t+h?",
  z: "(?:[zjs]+|d?g|th)",
};
/** With fewer consonants, too many words sound alike. */
const MIN_CONSONANTS = 3;
/** Korean particles and Russian endings cling to a word. Up to this many characters may be one. */
const ENDING = 2;
const MAX_LOOKED_UP = 16;

/** The library's words that the request spells by their sound, each with how it was typed. */
export function loanwordsIn(index: SkillIndex, runs: readonly string[]): { word: string; typed: string }[] {
  const written = [...new Set(runs.join(" ").match(SPELT_BY_SOUND))].slice(0, MAX_LOOKED_UP);
  if (written.length === 0) return [];
  const words = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => index.spellings(letter).join(" ")).join(" ");
  return written.flatMap((typed) => {
    const ending = /^[ァ-ー]/.test(typed) ? 0 : ENDING;
    for (let cut = 0; cut <= ending; cut++) {
      const sounds = [...typed.slice(0, typed.length - cut)].map(soundOf).join("").replaceAll("-", "");
      const merged = sounds.replace(/[au]{2,}/g, "a").replace(/(.)\1/g, "$1");
      if (merged.replace(/[au]/g, "").length < MIN_CONSONANTS + Math.min(cut, 1)) break;
      const pattern = [...merged].map((sound) => SPELLINGS[sound]).join("e?");
      const word = new RegExp(`\\b${pattern}(?:e|e?s|ed|ing|er)?\\b`).exec(words)?.[0];
      if (word) return [{ word, typed }];
    }
    return [];
  });
}

function soundOf(character: string): string {
  const code = character.charCodeAt(0);
  if (code < 0x500) return CYRILLIC[code - 0x430] ?? "a";
  if (code < 0xac00) return KATAKANA[code - 0x30a1] ?? "a";
  const syllable = code - 0xac00;
  return `${HANGUL_START[Math.floor(syllable / 588)]}${HANGUL_VOWEL[Math.floor(syllable / 28) % 21]}${HANGUL_END[syllable % 28]}`;
}
