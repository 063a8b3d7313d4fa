import type { PromptEvent } from "../agents/hook";

/** All eight agents use these names, or leave them out. */
export function readEvent(input: Record<string, unknown>): PromptEvent {
  const text = (...keys: string[]) =>
    keys.map((key) => input[key]).find((value): value is string => typeof value === "string" && value !== "");
  const [root] = Array.isArray(input.workspace_roots) ? input.workspace_roots : [];
  return {
    prompt: text("prompt")?.trim() ?? "",
    session: text("session_id", "sessionId", "conversation_id"),
    cwd: text("cwd") ?? (typeof root === "string" ? root.replace(/^\/(?=\w:)/, "") : undefined),
    transcript: text("transcript_path"),
    model: text("model"),
  };
}
