import { eastAsianWidth } from "get-east-asian-width";

const NOT_ASCII = /[^\x20-\x7e]+/g;
/** A flag, or an emoji with its selector, skin tone and whatever is joined to it. */
const EMOJI =
  /\p{RI}{2}|(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}(?=[\uFE0F\u200D]|\p{EMod}))(?:\uFE0F|\p{EMod}|\u200D\p{Extended_Pictographic}){0,20}/gu;
const ZERO_WIDTH = /[\p{Cc}\p{Cf}\p{Mn}\p{Me}\p{Cs}\p{Default_Ignorable_Code_Point}\u1160-\u11ff]/gu;
const KEYCAP = /\u20E3/g;

/**
 * Counts the columns that text takes on a terminal. `string-width` gives the same for real text, but loading its
 * grapheme tables would take a quarter of the time that a whole report has.
 */
export function displayWidth(text: string): number {
  const others = text.match(NOT_ASCII)?.join("");
  if (!others) return text.length;
  let width = text.length - others.length;
  // Each emoji becomes two narrow characters, and a keycap adds one to its digit.
  for (const character of others.replace(EMOJI, "..").replace(KEYCAP, ".").replace(ZERO_WIDTH, ""))
    width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}
