import { expect } from "vitest";
import type { Scratch } from "../../support/scratch";
import type { ClientId } from "./clients";

export interface Prediction {
  listing: { text: string; tokens: number; changed: string | null };
  skills: {
    name: string;
    path: string;
    reason: string | null;
    shown: string;
    context_tokens: number;
    changed: string | null;
  }[];
}

/** What the built `skrt doctor` says that a client sends. */
export async function predict(
  id: ClientId | "cursor" | "vscode",
  box: Scratch,
  { model, ...options }: { model?: string; cwd?: string; env?: Record<string, string> } = {},
): Promise<Prediction> {
  const report = await box.json(["doctor", "--json", "--agent", id, ...(model ? ["--model", model] : [])], options);
  // Otherwise a listing would be taken from the transcript, and would always equal the one that was sent.
  expect(report.agents[0].listing.changed).toBeNull();
  return report.agents[0];
}
