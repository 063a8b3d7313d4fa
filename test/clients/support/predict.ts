import type { Scratch } from "../../support/scratch";
import type { ClientId } from "./clients";

export interface Prediction {
  listing: { text: string; tokens: number };
  skills: { name: string; shown: string; context_tokens: number }[];
}

/** What the built `skrt doctor` says that a client sends. */
export async function predict(
  id: ClientId,
  box: Scratch,
  { model, ...options }: { model?: string; cwd?: string; env?: Record<string, string> } = {},
): Promise<Prediction> {
  const report = await box.json(["doctor", "--json", "--agent", id, ...(model ? ["--model", model] : [])], options);
  return report.agents[0];
}
