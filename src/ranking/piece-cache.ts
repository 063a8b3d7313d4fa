/** The id of a word that is not indexed. */
export const NOT_INDEXED = -1;

/** More slots miss less often, but fit the processor's cache worse. */
const SLOT_BITS = 17;
/** A slot holds the two halves of a piece's hash, and its id. */
const SLOT_SIZE = 3;

/** For each ASCII character its lower-case code, or 0 if it ends a word in any context. */
const FOLDED = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code).toLowerCase();
  return /[a-z0-9+#]/.test(character) ? character.charCodeAt(0) : 0;
});

/**
 * Returns the ids of a long text's words. Making a string of each word would be most of the work of indexing, so the
 * text is cut at ASCII spaces and punctuation, and a piece that was seen before is known by a 64-bit hash alone.
 */
export class PieceCache {
  private readonly slots = new Int32Array(SLOT_SIZE << SLOT_BITS);

  /** `idsOfPiece` decides what the words of a piece are. */
  constructor(private readonly idsOfPiece: (piece: string) => number[]) {}

  idsIn(text: string): number[] {
    const { slots } = this;
    const ids: number[] = [];
    for (let at = 0; at < text.length; at++) {
      const start = at;
      let low = 0x1c9dc5;
      let high = 0x3779b9;
      for (; at < text.length; at++) {
        const code = text.charCodeAt(at);
        const folded = code < 128 ? (FOLDED[code] as number) : code;
        if (folded === 0) break;
        low = Math.imul(low ^ folded, 0x01000193);
        high = Math.imul(high ^ (high >>> 15) ^ low, 0x2c1b3c6d);
      }
      if (at === start) continue;
      const slot = (high >>> (32 - SLOT_BITS)) * SLOT_SIZE;
      if (slots[slot] !== low || slots[slot + 1] !== high) {
        const found = this.idsOfPiece(text.slice(start, at));
        if (found.length > 1) {
          for (const id of found) ids.push(id);
          continue;
        }
        slots[slot] = low;
        slots[slot + 1] = high;
        slots[slot + 2] = found[0] ?? NOT_INDEXED;
      }
      if (slots[slot + 2] !== NOT_INDEXED) ids.push(slots[slot + 2] as number);
    }
    return ids;
  }
}
