import { messageOf } from "../base/errors";
import type { Host } from "../base/host";
import type { Catalog } from "../catalog/catalog";
import { groupCard, offeredCopy, type Skill } from "../catalog/skill";
import type { Embedder } from "../embedding/embedder";
import { understands } from "../ranking/closeness";
import { type Question, rank } from "../ranking/rank";
import { type Reading, readRequest } from "../ranking/request";
import { NO_MATCH_BELOW } from "../ranking/score";
import { ENGLISH } from "../ranking/words";
import type { Config } from "../store/config";
import type { OnProgress } from "./fill-vectors";
import type { Keywords } from "./keyword-index";
import { openKeywords } from "./keywords";
import type { Measurer, VectorEffort } from "./meaning";

export interface RouterOptions {
  /** `off` ranks by keywords alone. */
  vectors: VectorEffort | "off";
  /** Instead of the local model. Its errors reach the caller. */
  embedder?: Embedder;
  fusion?: Question["fusion"];
  onProgress?: OnProgress;
}

export interface RouteOptions {
  top: number;
  /** Leaves out what is disabled in this agent, or in any of these. */
  agent?: string | readonly string[];
  /** The request in English, which is ranked too. */
  translation?: string;
  minScore?: number;
}

export interface Match {
  skill: Skill;
  score: number;
  /** One word for programs, such as `exact_name`. */
  reason: string;
  /** Why it matched, in plain words. */
  evidence: string[];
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

const OTHER_LANGUAGE_HINT =
  'Keywords match only skills written in the same language. The model "multilingual", the default embedder, matches across languages.';

/** The one way in which anything ranks: the CLI, the hook and the editor. */
export async function openRouter(
  host: Host,
  config: Config,
  catalog: Catalog,
  options: RouterOptions,
): Promise<Router> {
  const keywords = await openKeywords(host, catalog);
  const { meaning, notice } = await modelFor(host, config, keywords, options);

  async function measure(reading: Reading): Promise<Pick<Question, "meaning"> & { notice?: string }> {
    if (meaning?.kind !== "ready") return { notice: meaning?.notice ?? notice };
    if (!understands(meaning.family, reading)) return { notice };
    try {
      return { meaning: await meaning.measure(reading), notice };
    } catch (error) {
      if (options.embedder) throw error;
      return { notice: failureNotice(error) };
    }
  }

  return {
    async route(request, { top, agent, translation, minScore = config.minScore }) {
      const reading = readRequest(keywords, translation ?? request);
      const readings = translation ? [reading, readRequest(keywords, request)] : [reading];
      const { meaning, notice } = await measure(reading);
      const cardOf = (at: number) => {
        const copies = catalog.group(at);
        const skill = offeredCopy(copies, catalog.summary.foundAgents, [agent ?? []].flat());
        return skill && { skill, ...groupCard(copies) };
      };
      const { pinned, weights } = config;
      const question = { readings, meaning, fusion: options.fusion, pinned, weights, top, minScore };
      const matches = rank({ index: keywords, cardOf }, question).map(({ card, ...match }) => ({
        skill: card.skill,
        ...match,
      }));
      const isLost = !meaning && reading.language !== ENGLISH && (matches[0]?.score ?? 0) < NO_MATCH_BELOW;
      return { semantic: meaning !== undefined, notice: notice ?? (isLost ? OTHER_LANGUAGE_HINT : undefined), matches };
    },
  };
}

async function modelFor(
  host: Host,
  config: Config,
  keywords: Keywords,
  { vectors: effort, embedder, onProgress }: RouterOptions,
): Promise<{ meaning?: Measurer; notice?: string }> {
  if (effort === "off" || keywords.size === 0) return {};
  const { openMeaning } = await import("./meaning");
  if (embedder) {
    const source = { ...embedder, load: async () => embedder, loadForIndexing: async () => embedder };
    return { meaning: await openMeaning(host, keywords, source, { effort, backgroundJob: false, onProgress }) };
  }
  const source = (await import("./local-source")).localSource(host, config);
  if (!source) return {};
  try {
    const meaning = await openMeaning(host, keywords, source, {
      effort,
      backgroundJob: keywords.pack.stored,
      onProgress,
    });
    return { meaning, notice: meaning.kind === "ready" ? (await source.load()).notice : undefined };
  } catch (error) {
    return { notice: failureNotice(error) };
  }
}

function failureNotice(error: unknown): string {
  return `Keywords alone answered. ${messageOf(error)}`;
}
