import type { SkillIndex } from "./skill-index";

// Japanese, Korean and Russian spell technical English by its sound. A model knows few such words, and no product names.

const SPELT_BY_SOUND = /[ァ-ヶー]{3,24}|[가-힣]{2,12}|[а-яё]{4,24}/g;

// Each letter of these tables is a key of SPELLINGS. "-" is silent, "<" replaces the vowel before it, and "!" is never
// part of a borrowed word.
/** From ァ to ヶ. */
const KATAKANA =
  `<a a <i i <u u <e e <o o ka ga kI gi ku gu ke ge ko go sa za sI zI su zu se ze so zo ta da cI zI - cu zu te de
tO dO na ni nu ne no ha Ba pa hi Bi pi fu Bu pu he Be pe ho Bo po ma mi mu me mo a a u u o o Ra Ri Ru Re Ro a a i e ! n vu
ka ke`.split(/\s/);
/** A Korean syllable is a start, a vowel and an end. */
const HANGUL_START = "g ! n d ! R m B ! s s - z ! c k t P h".split(" ");
const HANGUL_VOWEL = "aeaeEeEeoa!!ouE!iuu!I";
const HANGUL_END = "- k ! ! n ! ! ! l ! ! ! ! ! ! ! m p ! t ! N ! ! ! ! ! !".split(" ");
/** From а to я. */
const CYRILLIC = "a b v g d e j z i i k l m n o p r s t u f h c c S ! - ! - e u a".split(" ");

const MORE_VOWELS = "[aeiouyw]*(?:r+|gh)?";
const HARD_C = "c(?![eiy])";
/** How English may spell each sound. `u`, `I` and `O` may only be there to carry their consonant. */
const SPELLINGS: Record<string, string> = {
  a: `(?:[aiouyw]|e(?=a?r))${MORE_VOWELS}`,
  e: `[aew]${MORE_VOWELS}`,
  i: `[eiyuw]${MORE_VOWELS}`,
  o: `i?[aouw]${MORE_VOWELS}`,
  E: `[aeiouyw]${MORE_VOWELS}`,
  u: "(?:[uw][aei]?r?|o[ou]|ew)?",
  I: "[eiy]*",
  O: "(?:o[aw]?r?)?",
  b: "b+",
  B: "[bv]+",
  c: "(?:t?ch|t[sz]?|c)",
  d: "d+",
  f: "(?:f+|ph)",
  g: "g+",
  h: "w?h",
  j: "(?:j|d?g(?=[eiy]))",
  k: `(?:c?[kq]|c?${HARD_C}h?|x)`,
  l: "l+",
  m: "m+",
  n: "(?:n+|m(?=[bp]))",
  N: "n(?:g|(?=[ck]))",
  p: "p+",
  P: "(?:[pf]+|ph)",
  r: "r+",
  R: "[lr]+",
  s: "(?:s+h?|s?c(?=[eiy])|th|t(?=i)|(?<=x)c?)",
  S: "sh",
  t: "t+",
  v: "[vw]",
  z: "(?:[zj]+|d?g(?=[eiy])|\\Bs)",
  "!": "!",
};
const VOWELS = /[aeiouEIO]+/g;
/** With fewer consonants, too many words sound alike. */
const MIN_CONSONANTS = 3;
/** Korean particles and Russian case endings, which cling to a word. */
const ENDING = /(?:에서|으로|[을를이가은는에로의도만와과해]|ами|ом|ов|а[мх]|[аеиуы])$/;
const MAX_LOOKED_UP = 16;

/** The words of names and descriptions that the request spells by their sound, each with how it was typed. */
export function loanwordsIn(index: SkillIndex, runs: readonly string[]): { word: string; typed: string }[] {
  const written = [...new Set(runs.join(" ").match(SPELT_BY_SOUND))].slice(0, MAX_LOOKED_UP);
  if (written.length === 0) return [];
  const words = [..."abcdefghijklmnopqrstuvwxyz"].flatMap((letter) => index.spellings(letter)).join(" ");
  return written.flatMap((typed) => {
    const spellings = patternsOf(typed).join("|");
    const word = spellings && new RegExp(`\\b(?:${spellings})(?:e|e?s|ed|ing)?\\b`).exec(words)?.[0];
    return word ? [{ word, typed }] : [];
  });
}

/** For the word as it stands, and without what may be its ending. */
function patternsOf(typed: string): string[] {
  return [...new Set([typed, typed.replace(ENDING, "")])].flatMap((word) => {
    const whole = [...word]
      .map(soundOf)
      .join("")
      .replace(/-|[aeiouIO]?</g, "")
      .replace(/lR/g, "l");
    // A run of vowels is known by its first, unless that one only carries its consonant.
    const spoken = whole.replace(VOWELS, (run) => run.replace(/^[uIO](?=.)/, "E").charAt(0)).replace(/(.)\1/g, "$1");
    if (spoken.replace(VOWELS, "").length < MIN_CONSONANTS) return [];
    return [[...spoken].map((sound) => SPELLINGS[sound]).join("e?")];
  });
}

function soundOf(character: string): string {
  const code = character.charCodeAt(0);
  if (code < 0x500) return CYRILLIC[code - 0x430] ?? "o";
  if (code < 0xac00) return KATAKANA[code - 0x30a1] ?? "e";
  const syllable = code - 0xac00;
  const [start, vowel, end] = [Math.floor(syllable / 588), Math.floor(syllable / 28) % 21, syllable % 28];
  return `${HANGUL_START[start]}${HANGUL_VOWEL[vowel]}${HANGUL_END[end]}`;
}
