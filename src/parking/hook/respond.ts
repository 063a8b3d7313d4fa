import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { HookAdapter, PromptEvent } from "../../agents/hook";
import { type Catalog, freshCatalog, openCatalog } from "../../catalog/catalog";
import { modelFolder, runtimeFolder } from "../../embedding/local/layout";
import { type Config, readConfig } from "../../store/config";
import { cachePath, type Host } from "../../store/host";
import { type Candidate, findCandidates, type Question, sightFor } from "./choose";
import { Session } from "./session";

const MAX_OFFERS = 3;

/**
 * What to tell the agent about a request, if anything. The caller's deadline is a timer, and no timer can interrupt a
 * scan or a model, so work of unknown length goes to a child process. That also finishes the index for the next prompt.
 */
export async function respond(
  outer: Host,
  agent: string,
  adapter: HookAdapter,
  event: PromptEvent,
): Promise<string | undefined> {
  const cwd = adapter.projectFolder?.(outer.env) || event.cwd;
  const host = cwd && isAbsolute(cwd) && existsSync(cwd) ? { ...outer, cwd: realpathSync.native(cwd) } : outer;
  const { prompt, session: id, model } = event;
  const question: Question = { agent, prompt, session: id, model, typed: adapter.typedNames?.(prompt) ?? [] };
  const config = readConfig(host);
  const catalog = freshCatalog(host, config);
  const sight = catalog?.summary.foundAgents.includes(agent) ? await sightFor(host, catalog, question) : undefined;
  if (sight && Object.keys(sight.hidden).length === 0) return undefined;
  const candidates =
    catalog && sight && ranksQuickly(host, config, catalog)
      ? await findCandidates(host, config, catalog, sight, question)
      : await (await import("./ask-child")).askChild(host, question);

  const session = new Session(host, agent, id);
  const offers: Candidate[] = [];
  // Only the best three count. Otherwise a repeated prompt would be offered ever worse ones.
  for (const candidate of candidates.slice(0, MAX_OFFERS))
    if (session.isFirstOffer(candidate.hash) || candidate.typed) offers.push(candidate);
  return offers.length > 0
    ? (await import("./offer")).offerText(offers, (skill) => adapter.wayBack(skill, event))
    : undefined;
}

/** The child's side. */
export async function candidatesAtLeisure(host: Host, question: Question): Promise<Candidate[]> {
  const config = readConfig(host);
  const catalog = await openCatalog(host, config);
  return findCandidates(host, config, catalog, await sightFor(host, catalog, question), question);
}

/** With its keywords indexed, and with no model or a bundled one on the native runtime. */
function ranksQuickly(host: Host, { embedder }: Config, catalog: Catalog): boolean {
  const native = runtimeFolder(host.installDir, `${host.platform}-${process.arch}`);
  const model = embedder === "off" ? [] : [modelFolder(host.installDir, embedder), native];
  return [cachePath(host, "keywords", catalog.summary.keywords), ...model].every((path) => existsSync(path));
}
