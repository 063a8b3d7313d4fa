import { displayWidth } from "../agents/common/width";

export function padded(text: string, width: number, right = false): string {
  const padding = " ".repeat(Math.max(width - displayWidth(text), 0));
  return right ? padding + text : text + padding;
}

export function shortened(text: string, width: number): string {
  return displayWidth(text) <= width ? text : `${pieces(text.slice(0, 8 * width), width - 1)[0]}…`;
}

/** Breaks text that has no spaces, never inside a character. */
export function pieces(text: string, width: number): string[] {
  if (displayWidth(text) <= width) return [text];
  const characters = /^[ -~]*$/.test(text)
    ? text
    : [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
  const done: string[] = [];
  let piece = "";
  let used = 0;
  for (const character of characters) {
    const needed = displayWidth(character);
    if (used + needed > width) {
      done.push(piece);
      [piece, used] = ["", 0];
    }
    piece += character;
    used += needed;
  }
  return [...done, piece];
}
