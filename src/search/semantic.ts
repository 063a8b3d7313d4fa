import type { Host } from "../base/host";
import type { Embedder } from "../embedding/embedder";
import { needsGlosses } from "../ranking/glosses";
import { intentOf, PROBES } from "../ranking/intent";
import type { ParsedRequest } from "../ranking/parse";
import type { ModelFamily, ModelOutput } from "../ranking/similarity";
import type { OnProgress } from "./fill-vectors";
import type { Keywords } from "./keyword-index";
import { Vectors } from "./vectors";

/**
 * How much work missing vectors may cost now. `finish` makes them all. `brief` makes some and `stored` none, and both
 * leave the rest to a background job. `read` only reads, for a caller that makes them itself.
 */
export type VectorEffort = "finish" | "brief" | "stored" | "read";

/** A model whose loading may be under way. */
export interface EmbedderSource extends Pick<Embedder, "key" | "family"> {
  /** `notice` says why it is not the usual model, or not on the usual runtime. */
  load(): Promise<Embedder & { notice?: string }>;
  /** Loads it for embedding many skills. */
  loadForIndexing(): Promise<Embedder>;
}

export type SemanticSearch =
  { kind: "ready"; family: ModelFamily; load(): Promise<LoadedSearch> } | { kind: "unavailable"; notice: string };

interface LoadedSearch {
  compare(request: ParsedRequest): Promise<ModelOutput>;
  notice?: string;
}

interface SemanticOptions {
  effort: VectorEffort;
  backgroundJob: boolean;
  onProgress?: OnProgress;
}

/** Up to this many vectors, as after an edit, are made sooner than the lock and a session with more threads would load. */
const FEW_VECTORS = 4;
/** Leaves room within two seconds for the last batch and for storing it. */
const BRIEF_MS = 1700;
/** The share of skills that must have a vector before the model takes part. */
const NEARLY_ALL = 0.9;

/** Gets the skills' vectors as far as `effort` allows. */
export async function openSemanticSearch(
  host: Host,
  keywords: Keywords,
  source: EmbedderSource,
  options: SemanticOptions,
): Promise<SemanticSearch> {
  const vectors = new Vectors(host, source.key, keywords);
  if (vectors.missing().length > 0 && options.effort !== "read")
    await makeMissingVectors(host, { vectors, keywords, source }, options);
  const missing = vectors.missing().length;
  if (keywords.size - missing < NEARLY_ALL * keywords.size) {
    const notice = `Keywords alone answered: ${missing} of ${keywords.size} skills are not embedded yet.`;
    return { kind: "unavailable", notice };
  }
  // The caller parses its first request before it waits for the model.
  let loading: Promise<LoadedSearch> | undefined;
  const load = () => {
    loading ??= source.load().then((embedder) => ({
      compare: comparer(embedder, vectors),
      notice: embedder.notice,
    }));
    return loading;
  };
  return { kind: "ready", family: source.family, load };
}

async function makeMissingVectors(
  host: Host,
  { vectors, keywords, source }: { vectors: Vectors; keywords: Keywords; source: EmbedderSource },
  { effort, backgroundJob, onProgress }: SemanticOptions,
): Promise<void> {
  const deadline = performance.now() + BRIEF_MS;
  const { fillVectors, startBackgroundJob } = await import("./fill-vectors");
  const isFew = vectors.missing().length <= FEW_VECTORS;
  const lock = () => import("./vector-lock");
  const job = async () => ({
    vectors,
    keywords,
    onProgress,
    embedder: await (isFew ? source.load() : source.loadForIndexing()),
  });
  const busy = backgroundJob && !isFew && (await lock()).isBeingFilled(vectors);
  if (effort === "finish") await (await lock()).finishVectors(await job(), "follow");
  else if (effort === "brief" && !busy) await fillVectors(await job(), deadline);
  // A model that does not load here would not load in the background job either.
  if (vectors.missing().length > 0 && backgroundJob && !busy && (await source.load())) await startBackgroundJob(host);
}

/** Returns a function that embeds a request, with its glosses where they would help, and compares it with the skills. */
export function comparer(
  embedder: Pick<Embedder, "family" | "noSkill" | "embedRequest" | "embedAndGloss">,
  skills: Pick<Vectors, "cosine" | "cosines">,
): (request: ParsedRequest) => Promise<ModelOutput> {
  const { family, noSkill } = embedder;
  const probes = PROBES[family];
  const generality = noSkill && withGapsFilled(skills, noSkill.vector);
  return async (request) => {
    const { vector, nearWords } =
      embedder.embedAndGloss && needsGlosses(request)
        ? await embedder.embedAndGloss(request.text)
        : { vector: await embedder.embedRequest(request.text), nearWords: undefined };
    const noSkillCosine = noSkill?.vector.reduce((total, value, at) => total + value * (vector[at] ?? 0), noSkill.bias);
    const intent = probes && intentOf(vector, probes);
    return { family, cosines: skills.cosines(vector), noSkillCosine, generality, intent, nearWords };
  };
}

/** Returns a skill's cosine to the vector. A skill that has no vector yet gets the mean of the others. */
function withGapsFilled(skills: Pick<Vectors, "cosine" | "cosines">, vector: Float32Array): (skill: number) => number {
  let mean: number | undefined;
  return (skill) => {
    const cosine = skills.cosine(vector, skill);
    if (!Number.isNaN(cosine)) return cosine;
    if (mean === undefined) {
      const known = skills.cosines(vector).filter((other) => !Number.isNaN(other));
      mean = known.reduce((total, other) => total + other, 0) / known.length;
    }
    return mean;
  };
}
