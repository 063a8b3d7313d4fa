import fc from "fast-check";
import { expect, it } from "vitest";
import { PieceCache } from "../../src/ranking/piece-cache";
import { wordsOf } from "../../src/ranking/words";

const PARTS = [..." \n.-_/+#'—’éЖ表計算ＡﬁıA1", "C++", "c#", "PDF", "pdf", "e\u0301", "😀", "x".repeat(41)];

it("finds the same words as splitting the whole text does", () => {
  const words: string[] = [];
  const cache = new PieceCache((piece) => wordsOf(piece).map((word) => words.push(word) - 1));
  const texts = fc.array(fc.constantFrom(...PARTS), { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const ids: number[] = [];
      cache.addIds(Buffer.from(text), ids);
      expect(ids.map((id) => words[id])).toEqual(wordsOf(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});
