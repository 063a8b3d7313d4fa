import { distance } from "fastest-levenshtein";

/** Two slips are forgiven in a word of this length. */
const LONG_WORD = 11;

/** Returns the first of `known` that `typed` is a slip of the fingers for. */
export function respell(typed: string, known: Iterable<string>): string | undefined {
  let twoSlips: string | undefined;
  for (const word of known) {
    if (word[0] !== typed[0] || Math.abs(word.length - typed.length) > 1) continue;
    const edits = distance(typed, word);
    if (edits > 2) continue;
    if (isSwap(typed, word) || (edits === 1 && isLikelySlip(typed, word))) return word;
    if (typed.length >= LONG_WORD) twoSlips ??= word;
  }
  return twoSlips;
}

/** Among short words, most changes of one letter give another real word. Doubling a letter or mistaking a vowel seldom does. */
function isLikelySlip(typed: string, word: string): boolean {
  if (typed.length >= 9 || (typed.length >= 5 && typed.length < word.length)) return true;
  const sound = (text: string) => text.replace(/(.)\1/g, "$1").replace(/[aeiou]/g, "a");
  return typed.length >= 5 && sound(typed) === sound(word);
}

function isSwap(typed: string, word: string): boolean {
  let at = 0;
  while (at < typed.length && typed[at] === word[at]) at++;
  return word === typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
}
