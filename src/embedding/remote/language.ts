const words = (list: string) => new Set(list.split(" "));

const ENGLISH = words(
  "the this that these my our your is are be it of to for from with and or how what why which please can should into about",
);

/** Small words of French, Spanish, Portuguese, Italian, German, Dutch, Indonesian and Turkish that English lacks. */
const FOREIGN = words(
  [
    "le la les un une des du de et ce ces cette mon ma mes je pour avec dans sur est qui que pas",
    "el los las una unos del mi mis este esta estos para por con como quiero necesito",
    "um uma meu minha meus uns preciso quero",
    "il gli uno di della questo questa mio mia che",
    "der das ein eine einen einer und ich mit mein meine meinen diese diesen ist nicht bitte wie zu von aus",
    "een het ik mijn voor deze naar",
    "saya yang untuk dengan dan ini buat tolong",
    "bir bu ve ile",
  ].join(" "),
);

/**
 * Decided by the letters, and among Latin letters by accents and small words. Ranking asks which language most of a
 * request is in. Here one foreign word is enough, since a needless translation costs little and changes nothing.
 */
export function needsTranslation(request: string): boolean {
  // In an address or a file name, "de" is no word.
  const prose = request.normalize("NFC").toLowerCase().split(/\s+/);
  const plain = prose.flatMap((word) => /^[¿¡("]?([\p{L}'’]+)[,.?!:)"]?$/u.exec(word)?.[1] ?? []);
  // One Greek letter is a symbol; one Chinese character is a word.
  if (/\p{sc=Han}|(?:(?![\p{sc=Latin}\p{sc=Common}])\p{L}\p{M}*){2}/u.test(request)) return true;
  const foreign = plain.filter((word) => FOREIGN.has(word) || /(?![a-z])\p{sc=Latin}/u.test(word));
  return foreign.length > plain.filter((word) => ENGLISH.has(word)).length;
}
