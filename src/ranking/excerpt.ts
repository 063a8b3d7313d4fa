import { functionWords } from "./common-words";

export interface Excerpt {
  text: string;
  /** All that is not code, before it was cut to length. */
  prose: string;
  /** Whether something pasted was set aside. */
  hadPaste: boolean;
}

/** Up to this length a request is read whole. */
const SHORT = 500;
/** Of a longer one we read the start and the end, since people ask before or after what they paste. */
const START = 600;
const END = 250;
/** More prose than this was pasted too, and only its first and last lines may be the user's own. */
const PAGE = 1500;
/** How far in from each end we look for the user's own words. */
const SEARCHED = 6000;
/** Between lines of code, only a line of this many words is taken for the user's own. */
const SENTENCE_WORDS = 12;

/**
 * Returns the part of a request that is ranked: the user's own words, without the code, logs and pages pasted among
 * them.
 */
export function excerptOf(request: string): Excerpt {
  const whole = request.trim();
  if (whole.length <= SHORT) return { text: whole, prose: whole, hadPaste: false };
  const ends = endsOf(whole, SEARCHED, SEARCHED);
  const lines = ends
    .replace(/```[\s\S]*?```/g, "")
    .split("\n")
    .filter((line) => line.trim() !== "");
  const prose = withoutCode(lines);
  const own = prose.join("\n");
  const text =
    own.length > PAGE && prose.length > 2 ? `${prose[0]?.slice(0, START)}\n${prose.at(-1)?.slice(-END)}` : own;
  return {
    text: endsOf(text || lines.join("\n") || ends, START, END),
    prose: own,
    hadPaste: text.length < whole.length / 2,
  };
}

function withoutCode(lines: readonly string[]): string[] {
  const code = lines.map(isCode);
  const [first, last] = [code.indexOf(true), code.lastIndexOf(true)];
  return lines.filter((line, at) => !code[at] && (at < first || at > last || line.split(" ").length >= SENTENCE_WORDS));
}

function endsOf(text: string, start: number, end: number): string {
  return text.length <= start + end ? text : `${text.slice(0, start)}\n${text.slice(-end)}`;
}

/** Code and logs are indented, start like comments, imports or dates, end in brackets, or are thick with punctuation. */
function isCode(line: string): boolean {
  const startsAsCode = /^(\t| {2}[^-*\d]|\/[/*]|-- |# |\W?\d+[-:/]\d|(import|package) \S|from \S+ import)/.test(line);
  if ((startsAsCode && line.length < 200) || /[;{]$/.test(line.trimEnd())) return true;
  const isSentence =
    line
      .toLowerCase()
      .split(" ")
      .filter((word) => functionWords.has(word)).length >= 3;
  const marks = line.replace(/[^\d(){}[\]<>=;:_/\\|$@]/g, "").length;
  return !isSentence && marks >= line.length / (line.length < 80 ? 10 : 6);
}
