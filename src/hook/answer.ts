import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { agentById } from "../agents";
import type { Host } from "../base/host";
import { isCompaction, isRequest } from "../ranking/prompt";
import { hasParked, readParked } from "../store/parked";
import { noteHookRun, rankedLastTime } from "../usage/hook-runs";
import { readEvent } from "./event";

/** The reply to what an agent sent its prompt hook, or nothing. A prompt that is ignored loads no other code. */
export async function answerHook(host: Host, agentId: string, sent: string): Promise<object | undefined> {
  const adapter = agentById(agentId).hook;
  const input = JSON.parse(sent.trim());
  if (adapter.isForeign?.(host.env, input)) return undefined;
  noteHookRun(host, agentId);
  const event = readEvent(input);
  if (event.session && isCompaction(event.prompt))
    (await import("./session")).forgetOffers(host, agentId, event.session);
  if (!isRequest(event.prompt) || (adapter.listsEverything && !hasParked(readParked(host), agentId))) return undefined;
  const cwd = adapter.projectFolder?.(host.env) || event.cwd;
  const there = cwd && isAbsolute(cwd) && existsSync(cwd) ? { ...host, cwd: realpathSync.native(cwd) } : host;
  const mayBeQuiet = !rankedLastTime(there, agentId);
  if (mayBeQuiet && (await (await import("./quiet")).isSurelyQuiet(there, agentId, event.model))) return undefined;
  const response = await (await import("./respond")).respond(there, agentId, adapter, event);
  return response && adapter.reply(response.text);
}

/** The slow part of a hook's work, which it hands to a child process. */
export async function answerAsHookChild(host: Host, sent: string): Promise<object> {
  const { cwd, request } = JSON.parse(sent);
  return (await import("./respond")).offersInChild({ ...host, cwd }, request);
}
