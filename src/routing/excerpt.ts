import { functionWords } from "./common-words";

/** Up to this length a request is read whole. */
const SHORT = 500;
/** Of a longer one we read the start and the end, since people ask before or after what they paste. */
const START = 600;
const END = 250;
/** How far in from each end we look for the user's own words. */
const SEARCHED = 6000;
/** Between lines of code, only a line of this many words is taken for the user's own. */
const SENTENCE_WORDS = 12;

/** The part of a request that is ranked: the user's own words, without the code and logs pasted among them. */
export function excerptOf(request: string): string {
  const text = request.trim();
  if (text.length <= SHORT) return text;
  const ends = endsOf(text, SEARCHED, SEARCHED);
  const lines = ends
    .replace(/```[\s\S]*?```/g, "")
    .split("\n")
    .filter((line) => line.trim() !== "");
  const pasted = lines.map(isPasted);
  const [first, last] = [pasted.indexOf(true), pasted.lastIndexOf(true)];
  const own = lines.filter(
    (line, at) => !pasted[at] && (at < first || at > last || line.split(" ").length >= SENTENCE_WORDS),
  );
  return endsOf((own.length > 0 ? own : lines).join("\n") || ends, START, END);
}

function endsOf(text: string, start: number, end: number): string {
  return text.length <= start + end ? text : `${text.slice(0, start)}\n${text.slice(-end)}`;
}

/** Code and logs are indented, start like comments, imports or dates, end in brackets, or are thick with punctuation. */
function isPasted(line: string): boolean {
  if (/^(\t| {2}[^-*\d]|\/[/*]|-- |# |\W?\d+[-:/]\d|(import|package|from) \S+( |$))/.test(line) && line.length < 200)
    return true;
  if (
    line
      .toLowerCase()
      .split(" ")
      .filter((word) => functionWords.has(word)).length >= 3 &&
    !/[;{]\s*$/.test(line)
  )
    return false;
  const marks = line.replace(/[^\d(){}[\]<>=;:_/\\|$@]/g, "").length;
  return /[;{}(]\s*$/.test(line) || marks >= line.length / (line.length < 80 ? 10 : 6);
}
