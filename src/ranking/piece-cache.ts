/** More slots miss less often, but fit the processor's cache worse. */
const SLOT_BITS = 18;
/** A slot holds the two halves of a piece's hash, and its id. */
const SLOT_SIZE = 3;
/** What a slot holds for a piece with no indexed word. From there down, a number stands for a list of several ids. */
const NO_WORD = -1;
/** A longer piece of several words, such as a Chinese sentence, seldom comes twice. */
const SHORT_PIECE = 16;

/** For each byte its lower-case form, or 0 if it ends a word in any context. */
const FOLDED = new Uint8Array(256).map((_, byte) => byte).fill(0, 0, 128);
for (const character of "abcdefghijklmnopqrstuvwxyz0123456789+#") {
  for (const form of [character, character.toUpperCase()]) FOLDED[form.charCodeAt(0)] = character.charCodeAt(0);
}

/**
 * Returns the ids of a long text's words. Decoding the text and making a string of each word would be most of the work
 * of indexing, so its bytes are cut at ASCII spaces and punctuation, and a piece that was seen before is known by a
 * 64-bit hash alone.
 */
export class PieceCache {
  private readonly slots = new Int32Array(SLOT_SIZE << SLOT_BITS);
  private readonly lists: number[][] = [[]];

  /** `idsOfPiece` decides what the words of a piece are. */
  constructor(private readonly idsOfPiece: (piece: string) => number[]) {}

  /** Appends to `ids`. */
  addIds(utf8: Buffer, ids: number[]): void {
    const { slots, lists } = this;
    for (let at = 0; at < utf8.length; at++) {
      const start = at;
      let low = 0x1c9dc5;
      let high = 0x3779b9;
      for (; at < utf8.length; at++) {
        const folded = FOLDED[utf8[at] as number] as number;
        if (folded === 0) break;
        low = Math.imul(low ^ folded, 0x01000193);
        high = Math.imul(high ^ (high >>> 15) ^ low, 0x2c1b3c6d);
      }
      if (at === start) continue;
      const slot = (high >>> (32 - SLOT_BITS)) * SLOT_SIZE;
      if (slots[slot] !== low || slots[slot + 1] !== high) {
        const found = this.idsOfPiece(utf8.toString("utf8", start, at));
        if (found.length > 1 && at - start > SHORT_PIECE) {
          for (const id of found) ids.push(id);
          continue;
        }
        slots[slot] = low;
        slots[slot + 1] = high;
        slots[slot + 2] = found.length > 1 ? -lists.push(found) : (found[0] ?? NO_WORD);
      }
      const value = slots[slot + 2] as number;
      if (value >= 0) ids.push(value);
      else if (value !== NO_WORD) ids.push(...(lists[NO_WORD - value] as number[]));
    }
  }
}
