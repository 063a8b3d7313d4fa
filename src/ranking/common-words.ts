import { FOREIGN_WORDS } from "../base/language";

/** English words that say nothing of a request's subject. */
const FUNCTION_WORDS = `a about above across after again against all almost already also always am among an and another any
anyone anything anyway are aren around as at away be because been before behind being below between both but by can cannot
could couldn d did didn do does doesn doing don done down during e each either else enough etc even ever every everyone
everything few for from further g get gets getting give given go goes going gonna got had has hasn have haven having he
her here hers hey hi him his how however i if in instead into is isn it its itself just let lets like ll lot m many may maybe
me might mine more most much must my myself need needed needs neither never no none nor not nothing now of off often oh ok
okay on once one only onto or other others our ours out over own per please pls quite rather re really s same shall she should
shouldn since so some someone something sometimes still such sure t than thank thanks that the their them then there
these they thing things this those though through thus to too toward under unless until up upon us ve very via want wanted
wants was wasn we well were what whatever when whenever where whether which while who whom whose why will with within without
won would wouldn yeah yes yet you your yours two three four five six seven eight nine ten`;

/**
 * Words that any working session is full of. A small library cannot show that `review` or `plan` is common, so
 * these count for less whatever is installed, and a skill named after one does not fire on it alone.
 */
const EVERYDAY_WORDS = `able accept actual actually add added agent agree ahead allow answer app appear apply approach argument
array ask asked assume attempt available avoid back bad base based begin best better big bit block bottom branch break bring
broke broken bug build built button call called came care case cause change changed changes changing check class clean clear
click close code column come command comment commit common compare complete config confirm consider constant contain content
context continue convert copy correct count couple cover create created current currently data day decide default define
delete describe detail difference different directory doc docs double drop easy edit empty end ensure entire entry error
errors exact exactly example exist existing expect expected explain extra fact fail failed failing fails failure false far
fast feature feel field figure file files fill final find fine finish first fix fixed flag folder follow following format
found full function general generate good great guess half handle happen happened happens hard help helper high hold
hour idea ignore implement import important improve include info information input inside install issue item keep kept key
kind knew know large last later latest least leave left less level line lines link list little load local log logic logs long
look looking looks loop low made main make makes making manage match matter mean means mention merge message method mind minor
minute missing mode moment month morning move multiple name named new next nice normal note notice number object old open
option order original output page parameter part pass path people perfect pick piece place plan point possible pr prefer prepare
present pretty previous print probably problem proceed process project proper provide pull push put question quick quickly
ran read ready real reason recent refactor related remember remove rename repeat replace repo report request require reset rest
result return revert review right row rule run running runs said save saw say says script second section see seem seems
seen send sense sent separate set setting setup several short show side similar simple single size skill skip small sorry sort
sound specific start started state status stay step steps stop string stuff suggest summary support suppose switch system take
task team tell test tested testing tests text think third thought time today told tomorrow took tool top total tried
true try trying turn twice type understand undo update updated use used user using usual value variable version wait
warning way week went whole wonder word work worked working works worth write writing written wrong wrote year yesterday`;

export const functionWords: ReadonlySet<string> = new Set([...FUNCTION_WORDS.split(/\s/), ...FOREIGN_WORDS]);
export const everydayWords: ReadonlySet<string> = new Set(EVERYDAY_WORDS.split(/\s/));

/** This is also true of an everyday word's plain inflections, of numbers and of lone letters. */
export function isEveryday(word: string): boolean {
  if (/^(\d+|[a-z])$/.test(word)) return true;
  const bare = word.replace(/(ing|ed|es|s)$/, "");
  return everydayWords.has(word) || everydayWords.has(bare) || everydayWords.has(`${bare}e`);
}
