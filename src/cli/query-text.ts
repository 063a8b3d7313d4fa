import { type Host, shortPath } from "../base/host";
import { oneLine } from "../base/text";
import { type Answer, NO_MATCH_BELOW } from "../library/routing";
import { shortened } from "./fit-text";
import { print } from "./terminal";

const DESCRIPTION_COLUMNS = 150;

export function printAnswer(host: Host, { matches }: Answer, explain: boolean | undefined): void {
  if (!matches.some(({ score }) => score >= NO_MATCH_BELOW))
    print(`No skill fits.${matches.length > 0 ? " The nearest are:" : ""}`);
  for (const { skill, score, evidence } of matches) {
    const shown = shortened(oneLine(skill.description), DESCRIPTION_COLUMNS);
    const details = [shown, shortPath(host, skill.path), ...(explain ? evidence.map((line) => `- ${line}`) : [])];
    print(
      [`${String(score).padStart(3)}  ${oneLine(skill.name)}`, ...details.map((line) => `     ${oneLine(line)}`)].join(
        "\n",
      ),
    );
  }
}
