import stringWidth from "string-width";

/** Latin, Greek and Cyrillic letters, dashes, quotes and plain arrows. */
const NARROW = /[\x20-\x7e\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u2193]+(?![\ufe0f\u20e3])/g;
/** Chinese, Japanese and Korean letters and their punctuation. */
const WIDE = /[\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]+/g;

/** Columns on a terminal. Splitting text into graphemes is slow, so it is kept for the rare characters that need it. */
export function displayWidth(text: string): number {
  const notNarrow = text.replace(NARROW, "");
  const rest = notNarrow.replace(WIDE, "");
  return text.length + notNarrow.length - 2 * rest.length + stringWidth(rest);
}
