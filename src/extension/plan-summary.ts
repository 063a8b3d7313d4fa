import { shortLine } from "./plain-text";

/** A native dialog does not scroll, so much more than this would push its buttons off the screen. */
const DIALOG_CHARACTERS = 1000;
const ENTRY_CHARACTERS = 130;
const ENTRIES_PER_PARAGRAPH = 6;

/** A plan's text for a dialog. When it is long, each list of names or keys is cut, and the effects and notes stay. */
export function summarise(text: string): { summary: string; isWhole: boolean } {
  if (text.length <= DIALOG_CHARACTERS) return { summary: text, isWhole: true };
  const paragraphs = text.split("\n\n").map((paragraph) => {
    // An indented line belongs to the heading above it.
    const entries = paragraph
      .split(/\n(?! )/)
      .map((entry) => (entry.includes("\n") ? shortLine(entry, ENTRY_CHARACTERS) : entry));
    const rest = entries.length - ENTRIES_PER_PARAGRAPH;
    return (rest > 1 ? [...entries.slice(0, ENTRIES_PER_PARAGRAPH), `and ${rest} more`] : entries).join("\n");
  });
  return { summary: paragraphs.join("\n\n"), isWhole: false };
}
