import { type Host, shortPath } from "../base/host";
import { oneLine } from "../base/text";
import type { Answer } from "../library/routing";
import { NO_MATCH_BELOW } from "../library/routing";
import { shortened } from "./fit-text";
import { print } from "./terminal";

const SUMMARY_BYTES = 120;

/** Returns the JSON that `skrt query` prints. Programs rely on these keys and their order. */
export function queryResult(query: string, answer: Answer, options: { elapsedMs: number; explain?: boolean }) {
  return {
    query,
    elapsed_ms: Math.round(options.elapsedMs * 1000) / 1000,
    total: answer.matches.length,
    provider: answer.provider,
    results: answer.matches.map(({ skill, score, reason, evidence }, at) => ({
      rank: at + 1,
      name: skill.name,
      score,
      path: skill.path,
      summary: summaryOf(skill.description),
      match_reason: reason,
      ...(options.explain && { evidence }),
    })),
    semantic: answer.semantic,
  };
}

function summaryOf(description: string): string {
  const { read } = new TextEncoder().encodeInto(description, new Uint8Array(SUMMARY_BYTES));
  return read < description.length ? `${description.slice(0, read)}...` : description;
}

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
