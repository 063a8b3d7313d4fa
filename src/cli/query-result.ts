import type { Answer } from "../library/routing";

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
