import { messageOf } from "../base/errors";
import type { Host } from "../base/host";
import { ENGLISH } from "../base/language";
import type { Catalog } from "../catalog/catalog";
import type { Skill } from "../catalog/skill";
import type { Embedder } from "../embedding/embedder";
import { type ParsedRequest, type Purpose, parseRequest } from "../ranking/parse";
import { type Result, rank } from "../ranking/rank";
import { NO_MATCH_BELOW } from "../ranking/score";
import { type ModelOutput, understands } from "../ranking/similarity";
import type { Config } from "../store/config";
import { readHistory } from "../usage/learning/counts";
import type { OnProgress } from "./fill-vectors";
import type { Keywords } from "./keyword-index";
import { openKeywords } from "./keywords";
import type { SemanticSearch, VectorEffort } from "./semantic";
import { type Askers, libraryFor, type SkillSet } from "./skill-set";

export interface RouterOptions {
  /** `off` ranks by keywords alone. */
  vectors: VectorEffort | "off";
  /** Replaces the local model. Its errors reach the caller. */
  embedder?: Embedder;
  /** The shares of keywords and of the model, which sum to 1. */
  fusion?: { keywordWeight: number; aiWeight: number };
  onProgress?: OnProgress;
}

export interface RouteOptions extends Pick<Askers, "accepts"> {
  top: number;
  /** The default is `search`. */
  purpose?: Purpose;
  /** Leaves out what is disabled in this agent, or in any of these. */
  agent?: string | readonly string[];
  /** The request in English, which is ranked too. */
  translation?: string;
  minScore?: number;
}

export interface Match extends Result<Skill> {
  /** Its position among the ranked skills. */
  position: number;
}

export interface Routed {
  /** Whether a model took part. */
  semantic: boolean;
  /** Why it did not, or why it is not the usual one. */
  notice?: string;
  matches: Match[];
}

export interface Router {
  route(request: string, options: RouteOptions): Promise<Routed>;
}

/** The shares at which the fitted weights apply unchanged. */
const FITTED_FUSION = { keywordWeight: 0.6, aiWeight: 0.4 };
const OTHER_LANGUAGE_HINT =
  'Keywords match only skills written in the same language. The model "multilingual", the default embedder, matches across languages.';

/** Returns a router over every skill of the catalog. */
export async function openRouter(
  host: Host,
  config: Config,
  catalog: Catalog,
  options: RouterOptions,
): Promise<Router> {
  const keywords = await openKeywords(host, catalog);
  const skills = { keywords, group: (id: number) => catalog.group(id), foundAgents: catalog.summary.foundAgents };
  return routerFor(host, config, skills, options);
}

/** This is the one way in which anything ranks: the CLI, the hook and the editor. */
export async function routerFor(host: Host, config: Config, skills: SkillSet, options: RouterOptions): Promise<Router> {
  const { keywords } = skills;
  const search = await openModel(host, config, keywords, options);
  const { keywordWeight, aiWeight } = options.fusion ?? FITTED_FUSION;
  const mix = { keywords: keywordWeight / FITTED_FUSION.keywordWeight, model: aiWeight / FITTED_FUSION.aiWeight };

  async function runModel(request: ParsedRequest): Promise<Omit<Routed, "matches"> & { model?: ModelOutput }> {
    if (search?.kind !== "ready") return { semantic: false, notice: search?.notice };
    try {
      const { compare, notice } = await search.load();
      if (!understands(search.family, request)) return { semantic: false, notice };
      return { semantic: true, notice, model: request.text === "" ? undefined : await compare(request) };
    } catch (error) {
      if (options.embedder) throw error;
      return { semantic: false, notice: failureNotice(error) };
    }
  }

  return {
    async route(text, { top, purpose = "search", agent, accepts, translation, minScore = config.minScore }) {
      const request = parseRequest(keywords, translation ?? text, purpose);
      const original = translation ? parseRequest(keywords, text, purpose) : undefined;
      const { semantic, notice, model } = await runModel(request);
      const agents = [agent ?? []].flat();
      const library = libraryFor(skills, { agents, accepts });
      const preferences = { ...config, history: config.learn ? readHistory(host, agents) : undefined };
      const results = rank(library, { request, original, model, mix, preferences, top, minScore });
      const matches = results.map((result) => ({
        ...result,
        skill: result.skill.copy,
        position: result.skill.position,
      }));
      const missedByLanguage = !semantic && request.language !== ENGLISH && (matches[0]?.score ?? 0) < NO_MATCH_BELOW;
      return { semantic, notice: notice ?? (missedByLanguage ? OTHER_LANGUAGE_HINT : undefined), matches };
    },
  };
}

async function openModel(
  host: Host,
  config: Config,
  keywords: Keywords,
  { vectors: effort, embedder, onProgress }: RouterOptions,
): Promise<SemanticSearch | undefined> {
  if (effort === "off" || keywords.size === 0) return undefined;
  const { openSemanticSearch } = await import("./semantic");
  if (embedder) {
    const source = { ...embedder, load: async () => embedder, loadForIndexing: async () => embedder };
    return openSemanticSearch(host, keywords, source, { effort, backgroundJob: false, onProgress });
  }
  const source = (await import("./local-source")).localSource(host, config);
  if (!source) return undefined;
  try {
    const backgroundJob = keywords.pack.stored;
    return await openSemanticSearch(host, keywords, source, { effort, backgroundJob, onProgress });
  } catch (error) {
    return { kind: "unavailable", notice: failureNotice(error) };
  }
}

function failureNotice(error: unknown): string {
  return `Keywords alone answered. ${messageOf(error)}`;
}
