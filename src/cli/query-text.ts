import type { Answer } from "../library/routing";
import { type Host, shortPath } from "../store/host";
import { oneLine, print } from "./terminal";

const NO_MATCH_BELOW = 30;
const DESCRIPTION_CHARACTERS = 150;

export function printAnswer(host: Host, { matches }: Answer, explain: boolean | undefined): void {
  if (!matches.some(({ score }) => score >= NO_MATCH_BELOW))
    print(`No skill fits.${matches.length > 0 ? " The nearest are:" : ""}`);
  for (const { skill, score, evidence } of matches) {
    const description = [...oneLine(skill.description)];
    const shown =
      description.slice(0, DESCRIPTION_CHARACTERS).join("") + (description.length > DESCRIPTION_CHARACTERS ? "…" : "");
    const details = [shown, shortPath(host, skill.path), ...(explain ? evidence.map((line) => `- ${line}`) : [])];
    print(
      [`${String(score).padStart(3)}  ${oneLine(skill.name)}`, ...details.map((line) => `     ${oneLine(line)}`)].join(
        "\n",
      ),
    );
  }
}
