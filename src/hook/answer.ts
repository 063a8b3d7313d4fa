import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { agentById } from "../agents";
import { newContext } from "../agents/context";
import type { PromptEvent } from "../agents/hook";
import type { Host } from "../base/host";
import { isCompaction, isRequest } from "../ranking/prompt";
import { readParked } from "../setup/parked";
import { noteHookRun, rankedLastTime } from "../usage/hook-runs";
import { learnIfDue } from "../usage/learning/schedule";
import { logPrompt } from "../usage/offers/log";

/**
 * Returns the reply to what an agent sent its prompt hook, if there is one. A prompt that is ignored loads no other
 * code.
 */
export async function answerHook(host: Host, agentId: string, sent: string): Promise<object | undefined> {
  const adapter = agentById(agentId).hook;
  const input = JSON.parse(sent.trim());
  if (adapter.isForeign?.(host.env, input)) return undefined;
  noteHookRun(host, agentId);
  const event = readEvent(input);
  if (event.session && isCompaction(event.prompt))
    (await import("./session")).forgetOffers(host, agentId, event.session);
  // Qwen Code also runs the hook after each tool call, with no prompt.
  if (event.prompt.trim() === "") return undefined;
  const cwd = adapter.projectFolder?.(host.env) || event.cwd;
  const inProject = cwd && isAbsolute(cwd) && existsSync(cwd) ? { ...host, cwd: realpathSync.native(cwd) } : host;
  const response = (await mayNeedOffer(inProject, agentId, event))
    ? await (await import("./respond")).respond(inProject, agentId, adapter, event)
    : undefined;
  logPrompt(inProject, agentId, event.session, response);
  await learnIfDue(inProject, agentId, event.session);
  return response && adapter.reply(response.text);
}

/** Does the slow part of a hook's work, in the child process that the hook starts. */
export async function answerAsHookChild(host: Host, sent: string): Promise<object> {
  const { cwd, request } = JSON.parse(sent);
  return (await import("./respond")).offersInChild({ ...host, cwd }, request);
}

async function mayNeedOffer(host: Host, agentId: string, { prompt, model }: PromptEvent): Promise<boolean> {
  if (!isRequest(prompt)) return false;
  if (agentById(agentId).hook.listsEverything && !readParked(newContext(host)).any(agentId)) return false;
  return rankedLastTime(host, agentId) || !(await (await import("./quiet")).hidesNothing(host, agentId, model));
}

/** All eight agents use these names, or leave them out. */
function readEvent(input: Record<string, unknown>): PromptEvent {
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
