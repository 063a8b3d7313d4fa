import { existsSync } from "node:fs";
import type { HookAdapter, PromptEvent } from "../agents/hook";
import type { Host } from "../base/host";
import { freshCatalog, openCatalog } from "../catalog/catalog";
import { modelFolder, runtimeFolder } from "../embedding/local/layout";
import { hasKeywords } from "../search/keywords";
import { type Config, readConfig } from "../store/config";
import { noteRanking, rankedLastTime } from "../usage/hook-runs";
import { type Candidate, findCandidates, type Question, sightFor } from "./choose";
import { Conversation } from "./conversation";

const MAX_OFFERS = 3;

/** What to tell the agent about a request, if anything. */
export async function respond(
  host: Host,
  agent: string,
  adapter: HookAdapter,
  event: PromptEvent,
): Promise<string | undefined> {
  const { prompt, session: id, model } = event;
  const question: Question = { agent, prompt, session: id, model, typed: adapter.typedNames?.(prompt) ?? [] };
  const candidates = await candidatesInTime(host, question);
  const session = new Conversation(host, agent, id);
  const offers: Candidate[] = [];
  // Only the best three count. Otherwise a repeated prompt would be offered ever worse ones.
  for (const candidate of candidates.slice(0, MAX_OFFERS))
    if (session.isFirstOffer(candidate.hash) || candidate.typed) offers.push(candidate);
  if (offers.length === 0) return undefined;
  const { wordOffers } = await import("./offer");
  const { text, inlined } = await wordOffers(offers, (skill) => adapter.wayBack(skill, event));
  if (inlined) (await import("../usage/inlined")).noteInlined(host, agent, inlined.realPath);
  return text;
}

/** The child's side. */
export async function candidatesAtLeisure(host: Host, question: Question): Promise<Candidate[]> {
  const config = readConfig(host);
  const catalog = await openCatalog(host, config);
  return findCandidates(host, config, catalog, await sightFor(host, catalog, question), question);
}

/**
 * The caller's deadline is a timer, and no timer can interrupt a scan or a model, so work of unknown length goes to a
 * child process.
 */
async function candidatesInTime(host: Host, question: Question): Promise<Candidate[]> {
  const config = readConfig(host);
  const expectsRanking = rankedLastTime(host, question.agent);
  // The model loads on another thread while the files are checked.
  if (expectsRanking && (await hasQuickModel(host, config)))
    (await import("../search/local-source")).localSource(host, config)?.load();
  const catalog = freshCatalog(host, config);
  if (catalog?.summary.foundAgents.includes(question.agent)) {
    const sight = await sightFor(host, catalog, question);
    const ranks = Object.keys(sight.hidden).length > 0;
    if (ranks !== expectsRanking) noteRanking(host, question.agent, ranks);
    if (!ranks) return [];
    if (hasKeywords(host, catalog) && (await hasQuickModel(host, config)))
      return findCandidates(host, config, catalog, sight, question);
  }
  return (await import("./ask-child")).askChild(host, question);
}

/** None, or a bundled one on the native runtime. Only loading that shows whether it works here. */
async function hasQuickModel({ installDir, platform }: Host, { embedder }: Config): Promise<boolean> {
  if (embedder === "off") return true;
  try {
    (await import("../embedding/local/native")).loadBinding(runtimeFolder(installDir, `${platform}-${process.arch}`));
    return existsSync(modelFolder(installDir, embedder));
  } catch {
    return false;
  }
}
