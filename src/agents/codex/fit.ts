import { sum } from "../../base/collections";

/** An entry reads `- NAME: DESCRIPTION (file: PATH)`. */
export interface Line {
  name: string;
  description: string;
  path: string;
}

/** How many UTF-16 units of each line's description are sent. `undefined` leaves the whole line out. */
export type KeptLengths = (number | undefined)[];

export function lineText({ name, description, path }: Line, kept = description.length): string {
  return `- ${name}: ${kept > 0 ? `${description.slice(0, kept)} ` : ""}(file: ${path})`;
}

export function lineTokens(line: Line, kept?: number): number {
  return tokensOf(lineBytes(line, kept));
}

/** Codex sends everything if it fits, or else equal shares of each description, or else bare names while they fit. */
export function fitToBudget(lines: readonly Line[], budget: number): KeptLengths {
  if (sum(lines, (line) => lineTokens(line)) <= budget) return lines.map((line) => line.description.length);
  const spare = budget - sum(lines, (line) => lineTokens(line, 0));
  if (spare >= 0) return shareOut(lines, spare);
  let room = budget;
  return lines.map((line) => {
    const tokens = lineTokens(line, 0);
    if (tokens > room) return undefined;
    room -= tokens;
    return 0;
  });
}

/** Lengthens every description by one code point in turn, until the spare tokens are gone. */
function shareOut(lines: readonly Line[], tokens: number): KeptLengths {
  let spare = tokens;
  const shares = lines.map((line) => ({ text: line.description, kept: 0, bytes: lineBytes(line, 0) }));
  // The spare tokens only run down, so a description that could not grow once never will.
  for (let growing = shares; growing.length > 0; ) {
    growing = growing.filter((share) => {
      const point = share.text.codePointAt(share.kept);
      if (point === undefined) return false;
      const bytes = share.bytes + utf8Length(point) + (share.kept === 0 ? " ".length : 0);
      const rise = tokensOf(bytes) - tokensOf(share.bytes);
      if (rise > spare) return false;
      spare -= rise;
      share.bytes = bytes;
      share.kept += point > 0xffff ? 2 : 1;
      return true;
    });
  }
  return shares.map((share) => share.kept);
}

/** Returns the size of `lineText` and its line break, without building it. */
function lineBytes({ name, description, path }: Line, kept = description.length): number {
  const described = kept > 0 ? Buffer.byteLength(description.slice(0, kept)) + " ".length : 0;
  return Buffer.byteLength(name) + described + Buffer.byteLength(path) + "- : (file: )\n".length;
}

function tokensOf(bytes: number): number {
  return Math.ceil(bytes / 4);
}

function utf8Length(point: number): number {
  return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
}
