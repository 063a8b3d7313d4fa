import { displayWidth } from "../base/width";

export function padded(text: string, width: number, right = false): string {
  const padding = " ".repeat(Math.max(width - displayWidth(text), 0));
  return right ? padding + text : text + padding;
}

export function shortened(text: string, width: number): string {
  if (displayWidth(text) <= width) return text;
  const [first] = splitToWidth(text.slice(0, 8 * width), width - 1);
  return `${first}…`;
}

/** Breaks text that has no spaces, never inside a character. */
export function* splitToWidth(text: string, width: number): Generator<string> {
  if (displayWidth(text) <= width) {
    yield text;
    return;
  }
  let piece = "";
  let used = 0;
  for (const character of charactersOf(text)) {
    const needed = displayWidth(character);
    if (used + needed > width) {
      yield piece;
      [piece, used] = ["", 0];
    }
    piece += character;
    used += needed;
  }
  yield piece;
}

/** Segmenting is slow, and only text with combining marks or emoji needs it. */
function charactersOf(text: string): Iterable<string> {
  if (/^[ -\u02ff\u2010-\u2027\u2190-\u2193\u3000-\u3029\u4e00-\u9fff\uff01-\uff5e]*$/.test(text)) return text;
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}
