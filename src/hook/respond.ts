import { existsSync } from "node:fs";
import type { HookAdapter, PromptEvent } from "../agents/hook";
import type { Host } from "../base/host";
import { openCatalog, quickCatalog } from "../catalog/catalog";
import { modelFolder, runtimeFolder } from "../embedding/local/layout";
import { slashCommand, typedText } from "../ranking/prompt";
import { hasQuickKeywords } from "../search/keywords";
import { type Config, readConfig } from "../store/config";
import { noteRanking, rankedLastTime } from "../usage/hook-runs";
import type { OfferedSkill } from "../usage/offers/log";
import { chooseOffers, type HookRequest, type Offer } from "./choose";
import { readVisibility } from "./visibility";

/** Returns what to tell the agent about a request, if anything, and the offers that this makes. */
export async function respond(
  host: Host,
  agent: string,
  adapter: HookAdapter,
  event: PromptEvent,
): Promise<{ text: string; offers: OfferedSkill[] } | undefined> {
  const prompt = typedText(event.prompt);
  const request = { agent, prompt, model: event.model, typedNames: adapter.typedNames?.(prompt) ?? [] };
  const offers: Offer[] = [];
  for (const offer of await offersInTime(host, request)) {
    const { isRepeatedOffer } = await import("./session");
    const isRepeat = await isRepeatedOffer(host, agent, offer.hash, { ...event, ...adapter });
    if (!isRepeat || offer.requested) offers.push(offer);
  }
  if (offers.length === 0) return undefined;
  const { formatOffers } = await import("./offer");
  const { text, inlined } = await formatOffers(offers, (skill) => adapter.loadMethod(skill, event));
  if (inlined) (await import("../usage/inlined")).noteInlined(host, agent, inlined.realPath);
  return { text, offers: offers.map((offer) => (offer === inlined ? { ...offer, inlined: true } : offer)) };
}

/** Scans and indexes first where that is needed, however long it takes. Only the hook's child process calls it. */
export async function offersInChild(host: Host, request: HookRequest): Promise<Offer[]> {
  const config = readConfig(host);
  const catalog = await openCatalog(host, config);
  return chooseOffers(host, config, catalog, await readVisibility(host, catalog, request), request);
}

/**
 * The caller's deadline is a timer, and no timer can interrupt a scan or a model, so work of unknown length goes to a
 * child process.
 */
async function offersInTime(host: Host, request: HookRequest): Promise<Offer[]> {
  const config = readConfig(host);
  const needsModel = !slashCommand(request.prompt);
  const expectsRanking = rankedLastTime(host, request.agent);
  // The model loads on another thread while the files are checked.
  if (expectsRanking && needsModel && (await hasQuickModel(host, config)))
    (await import("../search/local-source")).localSource(host, config)?.load();
  const catalog = await quickCatalog(host, config);
  if (catalog?.summary.foundAgents.includes(request.agent)) {
    const visibility = await readVisibility(host, catalog, request);
    const ranks = visibility.hidesAny;
    if (ranks !== expectsRanking) noteRanking(host, request.agent, ranks);
    if (!ranks) return [];
    if ((await hasQuickKeywords(host, catalog)) && (!needsModel || (await hasQuickModel(host, config))))
      return chooseOffers(host, config, catalog, visibility, request);
  }
  return (await import("./ask-child")).askChild(host, request);
}

/**
 * Tells whether the model is off, or is a bundled one on the native runtime. Only loading that shows whether it works
 * here.
 */
async function hasQuickModel({ installDir, platform }: Host, { embedder }: Config): Promise<boolean> {
  if (embedder === "off") return true;
  try {
    (await import("../embedding/local/native")).loadBinding(runtimeFolder(installDir, `${platform}-${process.arch}`));
    return existsSync(modelFolder(installDir, embedder));
  } catch {
    return false;
  }
}
