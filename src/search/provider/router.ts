import { messageOf, UserError } from "../../base/errors";
import { cachePath, type Host } from "../../base/host";
import { spawnSkrt } from "../../base/spawn-skrt";
import { writeCache } from "../../cache/files";
import { type Catalog, openCatalog } from "../../catalog/catalog";
import type { Embedder } from "../../embedding/embedder";
import { ProviderError } from "../../embedding/remote/failure";
import type { Patience } from "../../embedding/remote/post";
import { type Provider, providerOf } from "../../embedding/remote/provider";
import { remoteEmbedder } from "../../embedding/remote/remote-embedder";
import { translate } from "../../embedding/remote/translate";
import { type Config, readConfig } from "../../store/config";
import { findKey } from "../../store/credentials";
import { finishVectors, type OnProgress } from "../fill-vectors";
import type { Keywords } from "../keyword-index";
import { openKeywords } from "../keywords";
import { openRouter, type Routed, type RouteOptions, type Router } from "../router";
import type { VectorEffort } from "../semantic";
import { Vectors } from "../vectors";
import { isChosen } from "./consent";

export interface ProviderAnswer {
  /** Absent when the local router should answer. */
  routed?: Routed;
  translation?: string;
  notices: string[];
  /** What is left of the query's time. */
  spareMs: number;
}

/** The rest of a query's time is for the local answer, should one be needed. */
const PROVIDER_SHARE = 0.9;
/** Of the provider's time. A translation that hangs must leave enough to embed the request. */
const TRANSLATION_SHARE = 0.6;
const QUERY_RETRIES = 2;
/** For missing vectors, in a query that does not finish the index. A batch under way is paid for, and is awaited. */
const BRIEF_MS = 2000;
/** In a batch, a provider that is down would otherwise cost every request the whole deadline. */
const REST_MS = 30_000;
/** For one batch: time for a local server to load its model, or for a limit counted by the minute to lift. */
const INDEX_TIMEOUT_MS = 90_000;
const INDEX_RETRIES = 5;

/** The provider works, but more skills lack a vector than this query has time for. */
class Unfinished extends UserError {}

/** Routes one session's requests through the provider. Make one only where `usesProvider` says so. */
export class ProviderRouter {
  private router: Promise<Router> | undefined;
  private deadline = 0;
  private progress: { done: number; total: number; startedAt: number; at: number } | undefined;
  private resting: { until: number; notice: string } | undefined;

  constructor(
    private readonly host: Host,
    private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly options: { vectors: VectorEffort; onProgress?: OnProgress },
  ) {}

  /** Never throws for the provider's sake, and waits for it no longer than `fusion.timeout_ms`. */
  async route(request: string, options: RouteOptions): Promise<ProviderAnswer> {
    const { host, resting } = this;
    // A first keyword index of a large library takes seconds, which the provider must not be blamed for.
    if (!this.router && this.catalog.stored) await openKeywords(host, this.catalog);
    const end = host.now() + this.config.fusion.timeoutMs;
    const answer =
      resting && host.now() < resting.until ? { notices: [resting.notice] } : await this.ask(request, options);
    return { spareMs: end - host.now(), ...answer };
  }

  private async ask(request: string, options: RouteOptions) {
    let translating: Promise<{ translation?: string; notices: string[] }> | undefined;
    this.deadline = this.deadlineFromNow(1);
    try {
      const provider = configuredProvider(this.host, this.config);
      translating = this.translate(provider, request);
      this.router ??= this.open(provider);
      const router = await this.router;
      const translated = await translating;
      const routed = await router.route(request, { ...options, translation: translated.translation });
      if (!routed.semantic) throw new UserError("The provider's vectors could not be stored.");
      return { routed, ...translated };
    } catch (error) {
      const answer = { translation: (await translating)?.translation, notices: [await this.giveUp(error)] };
      // The time for missing vectors is spent, so the local model gets none.
      return error instanceof Unfinished ? { ...answer, spareMs: 0 } : answer;
    }
  }

  private async translate(provider: Provider, request: string) {
    const deadline = this.deadlineFromNow(TRANSLATION_SHARE);
    try {
      const patience = { now: this.host.now, deadline: () => deadline, retries: 1 };
      return { translation: await translate(provider, request, patience), notices: [] };
    } catch (error) {
      return { notices: [`The request was not translated: ${messageOf(error)}`] };
    }
  }

  /** The provider answers only once it can search every skill. `advance` ends the work when time is up. */
  private async open(provider: Provider): Promise<Router> {
    const { host, config, catalog } = this;
    const patience = { now: host.now, deadline: () => this.deadline, retries: QUERY_RETRIES };
    const embedder = remoteEmbedder(provider, patience);
    if (this.options.vectors !== "finish") await assertWorthEmbedding(host, catalog, embedder);
    return openRouter(host, config, catalog, {
      vectors: "finish",
      embedder,
      fusion: config.fusion,
      onProgress: (done, total) => this.advance(done, total),
    });
  }

  private advance(done: number, total: number): unknown {
    const now = this.host.now();
    const { startedAt = now, at: lastAt = now, done: doneBefore } = this.progress ?? {};
    const finishes = this.options.vectors === "finish";
    // Where the index is finished first, the deadline is for each batch.
    if (finishes && done !== doneBefore) this.deadline = this.deadlineFromNow(1);
    this.progress = done < total ? { done, total, startedAt, at: now } : undefined;
    // These also end a wait for another process that is embedding them.
    if (done < total && now >= this.deadline) throw new ProviderError("timeout", "The provider timed out.");
    const nextBatchEnds = now + (now - lastAt);
    if (done < total && !finishes && nextBatchEnds > startedAt + BRIEF_MS)
      throw new Unfinished("The provider's index is not finished.");
    return this.options.onProgress?.(done, total);
  }

  private async giveUp(error: unknown): Promise<string> {
    const { progress } = this;
    let notice = `Answered locally. ${messageOf(error)}`;
    if (progress) {
      this.router = undefined;
      this.progress = undefined;
      await this.options.onProgress?.(progress.total, progress.total);
    }
    if (progress && error instanceof Unfinished) {
      // `-p api` is consent for one command, and a job would outlive that.
      const hasJob = isChosen(this.host, this.config);
      if (hasJob) spawnSkrt(this.host, ["provider", "index"], { cwd: this.host.cwd, stdio: "ignore" }).unref();
      notice += ` ${resumeAdvice(progress, hasJob ? "a background job" : undefined)}`;
    }
    if (error instanceof ProviderError && error.kind !== "refused" && error.kind !== "size") {
      if (progress && (progress.done > 0 || error.kind === "timeout")) notice += ` ${resumeAdvice(progress)}`;
      this.resting = { until: this.host.now() + (error.retryAfterMs ?? REST_MS), notice };
    }
    return notice;
  }

  private deadlineFromNow(share: number): number {
    return this.host.now() + this.config.fusion.timeoutMs * PROVIDER_SHARE * share;
  }
}

interface IndexWatchers {
  onProgress?: OnProgress;
  onWait?(message: string): void;
}

/** The provider's part of the index alone, in either mode. It stops once the user takes back their consent. */
export async function finishProviderIndex(host: Host, { onProgress, onWait }: IndexWatchers) {
  const config = readConfig(host);
  const stillChosen = () => {
    const current = readConfig(host);
    return isChosen(host, current) && current.api?.endpoint === config.api?.endpoint;
  };
  if (!stillChosen()) throw new UserError("No provider is in use. Run `skrt provider setup` first.");
  const keywords = await openKeywords(host, await openCatalog(host, config));
  if (!keywords.pack.stored) throw new UserError(`Nothing can be stored in ${cachePath(host)}.`);
  return indexWithProvider(host, config, keywords, {
    onWait,
    onProgress(done, total) {
      if (done < total && !stillChosen()) throw new UserError("The provider was changed or switched off.");
      return onProgress?.(done, total);
    },
  });
}

/** Embeds every skill that the provider has not, and waits out rate limits. A failure is a notice. */
export async function indexWithProvider(
  host: Host,
  config: Config,
  keywords: Keywords,
  { onProgress, onWait }: IndexWatchers,
): Promise<{ embedded: number; notices: string[] }> {
  const patience: Patience = {
    now: host.now,
    deadline: () => host.now() + Math.max(INDEX_TIMEOUT_MS, config.fusion.timeoutMs),
    retries: INDEX_RETRIES,
    onWait: (failure, waitMs) => onWait?.(`${failure.message} Trying again in ${Math.ceil(waitMs / 1000)} s.`),
  };
  let vectors: Vectors | undefined;
  try {
    const embedder = remoteEmbedder(configuredProvider(host, config), patience);
    vectors = new Vectors(host, embedder.key, keywords);
    const embedded = vectors.missing().length;
    await finishVectors({ vectors, keywords, embedder, onProgress }, "follow");
    return { embedded, notices: [] };
  } catch (error) {
    const total = keywords.size;
    await onProgress?.(total, total);
    const done = total - (vectors?.missing().length ?? total);
    const advice = done > 0 ? ` ${resumeAdvice({ done, total }, "the next run or query")}` : "";
    return { embedded: 0, notices: [`The provider's index is not finished. ${messageOf(error)}${advice}`] };
  }
}

/** Where vectors cannot be stored, every query would pay for them all again. One batch is a fair price. */
async function assertWorthEmbedding(host: Host, catalog: Catalog, { key, batchSize }: Embedder): Promise<void> {
  const missing = new Vectors(host, key, await openKeywords(host, catalog)).missing().length;
  if (missing <= batchSize || writeCache(cachePath(host, "probe"), "writable")) return;
  const cause = `Nothing can be stored in ${cachePath(host)}, so each query would send ${missing} skills again.`;
  throw new UserError(`${cause} Run \`skrt index\` where that folder can be written.`);
}

function configuredProvider(host: Host, { api }: Config): Provider {
  if (!api) throw new UserError("The provider's settings cannot be read.");
  return providerOf(api, findKey(host, api.keyName)?.value);
}

function resumeAdvice({ done, total }: { done: number; total: number }, successor = "the next query"): string {
  return `${done} of ${total} skills are embedded; ${successor} goes on from there.`;
}
