/** The groups of languages that letters and small words tell apart. The keyword index stores these numbers. */
export const ENGLISH = 0;
const OTHER_LATIN = 1;
const UNSPACED_SCRIPT = 2;
const OTHER_SCRIPT = 3;

/**
 * The letters of Thai, Japanese, Chinese and Korean. They are plain ranges, because compiling Unicode property classes
 * would cost each query about a millisecond.
 */
export const UNSPACED_LETTERS = "\\u0e01-\\u0e4e\\u3041-\\u30fa\\u30fc\\u3400-\\u9fff\\uac00-\\ud7a3";

const ENGLISH_WORDS = new Set(
  "the this that these my our your is are be it of to for from with and or how what why which please can should into about".split(
    " ",
  ),
);

/** Small words that English lacks, of the larger languages that share its letters. */
export const FOREIGN_WORDS: ReadonlySet<string> = new Set(
  `aby al ale auf aus aux avec bei bir bitte buat ce ces cette che como cómo con czy da dans das de del della dem den dengan
  der des deze di diese diesen dla du een ein eine einem einen einer el em en esse esta está este estos et für gli het ich ik
  il ile ist jak je jest la las le les los mais mein meine meinen mes meu meus mi mich mijn minha mir mis mit mnie moi moje mon
  na naar não nas necesito nicht nie niet nos nous oder ou para pas pero por pour preciso przez qué que quero questa questo
  qui quiero saya se się sie sind su sur sus tego tolong um uma un una und une uno unos untuk van von voor wie wir yang że zu
  zum`.split(/\s+/),
);

const UNSPACED = new RegExp(`[${UNSPACED_LETTERS}]`, "g");
/** One Greek letter is a symbol, so a word needs two. */
const OTHER_SCRIPT_WORD = /[\u0370-\u0dff\u0e80-\u1dff]{2,}/g;
/** A word must stand between spaces or punctuation, since the "de" of an address or a file name is no word. */
const LATIN_WORD = /(?<=^|[\s¿¡("])[a-z\u00df-\u024f\u1e00-\u1eff'’]+(?=[,.?!:)"]?(?:\s|$))/g;
const ACCENTED = /[\u00df-\u024f\u1e00-\u1eff]/;

/** Technical text in any language is full of English words, so a quarter of its words in another script decides. */
export function languageOf(text: string): number {
  const lowerCase = text.normalize("NFKC").toLowerCase();
  const latin = lowerCase.match(LATIN_WORD) ?? [];
  const unspaced = lowerCase.match(UNSPACED)?.length ?? 0;
  const otherScript = lowerCase.match(OTHER_SCRIPT_WORD)?.length ?? 0;
  if (unspaced + otherScript > latin.length / 3) return unspaced > otherScript ? UNSPACED_SCRIPT : OTHER_SCRIPT;
  const foreign = latin.filter((word) => FOREIGN_WORDS.has(word) || ACCENTED.test(word));
  return foreign.length > latin.filter((word) => ENGLISH_WORDS.has(word)).length ? OTHER_LATIN : ENGLISH;
}
