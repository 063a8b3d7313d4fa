/** Up to this length a request is read whole. */
const SHORT = 600;
/** Of a longer one we read the start and the end, since people ask before or after what they paste. */
const START = 700;
const END = 300;
/** How far in from each end we look for the user's own words. */
const SEARCHED = 6000;

/** The part of a request that is ranked: the user's own words, without the code and logs pasted among them. */
export function excerptOf(request: string): string {
  const text = request.trim();
  if (text.length <= SHORT) return text;
  const ends = endsOf(text, SEARCHED, SEARCHED);
  const prose = ends
    .replace(/```[\s\S]*?```/g, "")
    .split("\n")
    .filter(isProse)
    .join("\n");
  return endsOf(prose.length >= 15 ? prose : ends, START, END);
}

function endsOf(text: string, start: number, end: number): string {
  return text.length <= start + end ? text : `${text.slice(0, start)}\n${text.slice(-end)}`;
}

/** Code and logs are indented, end in brackets, or are thick with digits and punctuation. */
function isProse(line: string): boolean {
  if (/^(\t| {4}|\s*$|\W?\d+[-:/]\d)|[;{}(]\s*$/.test(line)) return false;
  return line.replace(/[^\d(){}[\]<>=;:_/\\|$@]/g, "").length < line.length / 7;
}
