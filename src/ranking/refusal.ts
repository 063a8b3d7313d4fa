import { wordsOf } from "./words";

/** This is four times what the specification allows. */
const DESCRIPTION_CHARACTERS = 4000;
const VERB = "(?:use|trigger|invoke|activate|load|appl|fire)\\w*";
const OPENINGS = [
  `\\b(?:do not|don['’]t|does not|never|should not|must not|not to) (?:be )?${VERB}`,
  "\\bnot (?:(?:intended|meant|suitable|designed|to be used) )?(?:for|when)\\b",
  "\\bdoes(?: not|n['’]t) (?:cover|handle|support)",
  "\\b(?:skip|avoid)(?: this(?: skill)?| it)? (?:for|when|if)\\b",
  "不适用|不適用|不要用|不用于|不用於|不触发|не использ",
];
/** A refusal runs to the end of its sentence. A dot inside a word, as in a file name, does not end one. */
const REST = "(?:[^.。\\n]|\\.(?=\\S))*";
/** This matches a sentence such as "For X, see another-skill." */
const REFERRAL = "(?<=[.;] )(?:For|If) [^.]{1,200}?, (?:see|use) [\\w`/-]+(?: instead)?(?=\\.|$)";
const REFUSAL = new RegExp(`(?:${OPENINGS.join("|")})${REST}|${REFERRAL}`, "gi");

/** Separates what a description says that the skill is for from what it says that it is not for. */
export function splitRefusals(description: string): { purpose: string; refusals: string } {
  const refusals: string[] = [];
  const read = description.slice(0, DESCRIPTION_CHARACTERS).replace(/\s+/g, " ");
  const purpose = read.replace(REFUSAL, (refusal) => {
    refusals.push(refusal);
    return "";
  });
  return { purpose, refusals: refusals.join("; ") };
}

/** Returns the things that a description says the skill is not for, each as its words. */
export function refusedThings(description: string): string[][] {
  const { refusals } = splitRefusals(description);
  // The opening words, and any advice on what to use instead, name nothing that is refused.
  const listed = refusals
    .replace(new RegExp(OPENINGS.join("|"), "gi"), ",")
    .replace(/\([^()]*\)|\b(?:use|see) [^,;]*/gi, ",");
  return listed.split(/[,;:—，；、]|\b(?:or|nor)\b|或/).map(wordsOf);
}
