import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { type Answer, openSession, type Session, type SessionOptions } from "../../library/routing";
import { type IndexRequest, type Reply, WITHOUT_MODEL } from "./messages";

/** Indexing pauses until this long after a keystroke. With a much shorter pause it would start between two letters. */
const TYPING_PAUSE_MS = 600;
const MODEL_STOPPED = "Keywords alone answered, because the model kept stopping. Refresh tries it again.";

const withoutModel = process.argv.includes(WITHOUT_MODEL);
/** Two sessions stay open between keystrokes: one with the model, and one that answers while the model loads. */
const sessions = new Map<SessionOptions["vectors"], Promise<Session>>();
let sessionProjects = "";
let lastKeystroke = 0;

/** Keystrokes are always ranked locally, in the open session, which `refreshSessions` keeps current. */
export async function routeKeystroke(
  host: Host,
  request: string,
  { top, keywords = false }: { top: number; keywords?: boolean },
): Promise<Answer> {
  lastKeystroke = performance.now();
  const session = await sessionFor(host, keywords || withoutModel ? "off" : "read");
  return withNotice(await session.route(request, { top }));
}

/** Routes as `skrt query` would, and so through the provider where the user has set one up. */
export async function route(host: Host, request: string, options: { agent?: string; provider?: "api" }) {
  const session = await openSession(host, { vectors: withoutModel ? "off" : "read", provider: options.provider });
  return withNotice(await session.route(request, { agent: options.agent }));
}

/** Drops the sessions whose skills or settings have changed. */
export async function refreshSessions(_host: Host): Promise<void> {
  for (const [vectors, opening] of [...sessions]) {
    const session = await opening.catch(() => undefined);
    if (!session?.isCurrent() && sessions.get(vectors) === opening) sessions.delete(vectors);
  }
}

/** Resolves to what the user should know about the index. */
export async function finishIndex(host: Host, options: IndexRequest): Promise<string[]> {
  if (withoutModel) return [MODEL_STOPPED];
  // The open sessions read from the files that are about to be deleted.
  if (options.force) sessions.clear();
  const { buildIndex } = await import("../../library/indexing");
  const { notices } = await buildIndex(host, { ...options, onProgress: reportProgressAndYield });
  // The session is reopened even if no vectors were made here, because another process may have made some.
  sessions.delete("read");
  return notices;
}

/** Runs the cases in these files against the skills under `folder`. */
export async function runTriggerCases(host: Host, folder: string, files: string[]) {
  if (withoutModel)
    throw new UserError("The cases were not run, because the model kept stopping. Refresh tries it again.");
  return (await import("../../library/triggers")).runTriggerTests(host, { paths: [folder], files });
}

/** It tries the model, so it must run in this thread. */
export async function readStatus(host: Host) {
  return (await import("../../library/status")).readStatus(host, withoutModel ? MODEL_STOPPED : undefined);
}

function sessionFor(host: Host, vectors: SessionOptions["vectors"]): Promise<Session> {
  const projects = JSON.stringify([host.cwd, host.otherProjects]);
  if (projects !== sessionProjects) sessions.clear();
  sessionProjects = projects;
  let session = sessions.get(vectors);
  if (!session) {
    session = openSession(host, { vectors, provider: "local" });
    session.catch(() => sessions.delete(vectors));
    sessions.set(vectors, session);
  }
  return session;
}

function withNotice(answer: Answer): Answer {
  return withoutModel && !answer.semantic ? { ...answer, notices: [MODEL_STOPPED] } : answer;
}

async function reportProgressAndYield(done: number, total: number): Promise<void> {
  if (process.connected) process.send?.({ kind: "indexing", done, total } satisfies Reply);
  while (performance.now() - lastKeystroke < TYPING_PAUSE_MS) await sleep(TYPING_PAUSE_MS / 4);
}
