import { messageOf, UserError } from "../../base/errors";
import { cachePath, type Host } from "../../base/host";
import { spawnSkrt } from "../../base/spawn-skrt";
import { writeCache } from "../../cache/files";
import { type Catalog, openCatalog } from "../../catalog/catalog";
import type { Embedder } from "../../embedding/embedder";
import { ProviderError } from "../../embedding/remote/failure";
import type { RetryPolicy } from "../../embedding/remote/post";
import { type Provider, providerOf } from "../../embedding/remote/provider";
import { remoteEmbedder } from "../../embedding/remote/remote-embedder";
import { translate } from "../../embedding/remote/translate";
import { type Config, readConfig } from "../../store/config";
import { findKey } from "../../store/credentials";
import type { OnProgress } from "../fill-vectors";
import type { Keywords } from "../keyword-index";
import { openKeywords } from "../keywords";
import { openRouter, type Routed, type RouteOptions, type Router } from "../router";
import type { VectorEffort } from "../semantic";
import { finishVectors } from "../vector-lock";
import { Vectors } from "../vectors";
import { isProviderChosen } from "./consent";

export interface ProviderAnswer {
  /** This is absent when the local router should answer. */
  routed?: Routed;
  translation?: string;
  notices: string[];
  /** What is left of the query's time. */
  spareMs: number;
}

/** The rest of a query's time is for the local answer, should one be needed. */
const PROVIDER_SHARE = 0.9;
/** This is a share of the provider's time. A translation that hangs must leave enough to embed the request. */
const TRANSLATION_SHARE = 0.6;
const QUERY_RETRIES = 2;
/**
 * A query that does not finish the index spends this long on missing vectors. A batch that is under way has been paid
 * for, so it is awaited.
 */
const EMBEDDING_BUDGET_MS = 2000;
/**
 * A provider that fails is left alone for this long. Otherwise every request of a batch would wait for its deadline.
 */
const BACKOFF_MS = 30_000;
/**
 * One batch may take this long, so that a local server can load its model, or a limit counted by the minute can lift.
 */
const INDEX_TIMEOUT_MS = 90_000;
const INDEX_RETRIES = 5;

/** The provider works, but more skills lack a vector than this query has time for. */
class IndexUnfinishedError extends UserError {}

/** Routes one session's requests through the provider. Make one only where `usesProvider` says so. */
export class ProviderRouter {
  private router: Promise<Router> | undefined;
  private deadline = 0;
  private progress: { done: number; total: number; startedAt: number; at: number } | undefined;
  private backoff: { until: number; notice: string } | undefined;

  constructor(
    private readonly host: Host,
    private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly options: { vectors: VectorEffort; onProgress?: OnProgress },
  ) {}

  /** Never throws because the provider fails, and waits for it no longer than `fusion.timeout_ms`. */
  async route(request: string, options: RouteOptions): Promise<ProviderAnswer> {
    const { host, backoff } = this;
    // A first keyword index of a large library takes seconds, which the provider must not be blamed for.
    if (!this.router && this.catalog.stored) await openKeywords(host, this.catalog);
    const end = host.now() + this.config.fusion.timeoutMs;
    const answer =
      backoff && host.now() < backoff.until ? { notices: [backoff.notice] } : await this.ask(request, options);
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
      return error instanceof IndexUnfinishedError ? { ...answer, spareMs: 0 } : answer;
    }
  }

  private async translate(provider: Provider, request: string) {
    const deadline = this.deadlineFromNow(TRANSLATION_SHARE);
    try {
      const policy = { now: this.host.now, deadline: () => deadline, retries: 1 };
      return { translation: await translate(provider, request, policy), notices: [] };
    } catch (error) {
      return { notices: [`The request was not translated: ${messageOf(error)}`] };
    }
  }

  /** The provider answers only once it can search every skill. `advance` ends the work when time is up. */
  private async open(provider: Provider): Promise<Router> {
    const { host, config, catalog } = this;
    const policy = { now: host.now, deadline: () => this.deadline, retries: QUERY_RETRIES };
    const embedder = remoteEmbedder(provider, policy);
    if (this.options.vectors !== "finish") await assertVectorsStorable(host, catalog, embedder);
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
    // These checks also end a wait for another process that is embedding the skills.
    if (done < total && now >= this.deadline) throw new ProviderError("timeout", "The provider timed out.");
    const nextBatchEnds = now + (now - lastAt);
    if (done < total && !finishes && nextBatchEnds > startedAt + EMBEDDING_BUDGET_MS)
      throw new IndexUnfinishedError("The provider's index is not finished.");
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
    if (progress && error instanceof IndexUnfinishedError) {
      // `-p api` is consent for one command, and a job would outlive that.
      const hasJob = isProviderChosen(this.host, this.config);
      if (hasJob) spawnSkrt(this.host, ["provider", "index"], { cwd: this.host.cwd, stdio: "ignore" }).unref();
      notice += ` ${resumeAdvice(progress, hasJob ? "a background job" : undefined)}`;
    }
    if (error instanceof ProviderError && error.kind !== "refused" && error.kind !== "size") {
      if (progress && (progress.done > 0 || error.kind === "timeout")) notice += ` ${resumeAdvice(progress)}`;
      this.backoff = { until: this.host.now() + (error.retryAfterMs ?? BACKOFF_MS), notice };
    }
    return notice;
  }

  private deadlineFromNow(share: number): number {
    return this.host.now() + this.config.fusion.timeoutMs * PROVIDER_SHARE * share;
  }
}

interface IndexCallbacks {
  onProgress?: OnProgress;
  onWait?(message: string): void;
}

/** Builds only the provider's part of the index, in either mode. It stops once the user takes back their consent. */
export async function finishProviderIndex(host: Host, { onProgress, onWait }: IndexCallbacks) {
  const config = readConfig(host);
  const stillChosen = () => {
    const current = readConfig(host);
    return isProviderChosen(host, current) && current.api?.endpoint === config.api?.endpoint;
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

/** Embeds every skill that lacks a vector from the provider, and waits out rate limits. A failure becomes a notice. */
export async function indexWithProvider(
  host: Host,
  config: Config,
  keywords: Keywords,
  { onProgress, onWait }: IndexCallbacks,
): Promise<{ embedded: number; notices: string[] }> {
  const policy: RetryPolicy = {
    now: host.now,
    deadline: () => host.now() + Math.max(INDEX_TIMEOUT_MS, config.fusion.timeoutMs),
    retries: INDEX_RETRIES,
    onWait: (failure, waitMs) => onWait?.(`${failure.message} Trying again in ${Math.ceil(waitMs / 1000)} s.`),
  };
  let vectors: Vectors | undefined;
  try {
    const embedder = remoteEmbedder(configuredProvider(host, config), policy);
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

/** If vectors cannot be stored, every query would pay for them all again. That is allowed only for a single batch. */
async function assertVectorsStorable(host: Host, catalog: Catalog, { key, batchSize }: Embedder): Promise<void> {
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
