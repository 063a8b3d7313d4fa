import type { Host } from "../base/host";
import type { Embedder } from "../embedding/embedder";
import type { Family, Meaning } from "../ranking/closeness";
import { wantsGlosses } from "../ranking/glosses";
import type { Reading } from "../ranking/request";
import type { OnProgress } from "./fill-vectors";
import type { Keywords } from "./keyword-index";
import { openBank } from "./prompt-bank";
import { Vectors } from "./vectors";

/**
 * How much work missing vectors may cost now. `finish` makes them all. `brief` makes some and `stored` none, and both
 * leave the rest to a background job. `read` only reads, for a caller that makes them itself.
 */
export type VectorEffort = "finish" | "brief" | "stored" | "read";

/** A model whose loading may be under way. */
export interface MeaningSource extends Pick<Embedder, "key" | "family"> {
  load(): Promise<Embedder>;
  /** Loads it for embedding many skills. */
  loadForIndexing(): Promise<Embedder>;
}

export type Measurer =
  | { kind: "ready"; family: Family; measure(reading: Reading): Promise<Meaning> }
  | { kind: "unfinished"; notice: string };

/** Leaves room within two seconds for the last batch and for storing it. */
const BRIEF_MS = 1700;
/** The share of skills that must have a vector before the model takes part. */
const NEARLY_ALL = 0.9;

/** Gets the skills' vectors as far as `effort` allows. */
export async function openMeaning(
  host: Host,
  keywords: Keywords,
  source: MeaningSource,
  options: { effort: VectorEffort; backgroundJob: boolean; onProgress?: OnProgress },
): Promise<Measurer> {
  const { effort, onProgress } = options;
  const vectors = new Vectors(host, source.key, keywords);
  let missing = vectors.missing().length;
  if (missing > 0 && effort !== "read") {
    const deadline = performance.now() + BRIEF_MS;
    const { fillVectors, finishVectors, isBeingFilled, startBackgroundJob } = await import("./fill-vectors");
    const filling = async () => ({ vectors, keywords, onProgress, embedder: await source.loadForIndexing() });
    const busy = options.backgroundJob && isBeingFilled(vectors);
    if (effort === "finish") await finishVectors(await filling(), "follow");
    else if (effort === "brief" && !busy) await fillVectors(await filling(), deadline);
    missing = vectors.missing().length;
    // A model that does not load here would not load there.
    if (missing > 0 && options.backgroundJob && !busy && (await source.load())) startBackgroundJob(host);
  }
  if (keywords.size - missing < NEARLY_ALL * keywords.size) {
    const notice = `Keywords alone answered: ${missing} of ${keywords.size} skills are not embedded yet.`;
    return { kind: "unfinished", notice };
  }
  const aim = openBank(host.installDir, source.family);
  const embedder = await source.load();
  return {
    kind: "ready",
    family: source.family,
    async measure(reading) {
      const { vector, nearWords } = await embedReading(embedder, reading);
      const { probe, task } = aim(vector);
      return { family: source.family, cosines: vectors.cosines(probe), task, nearWords };
    },
  };
}

/** A request's vector, with its glosses where they would help and the model can give them. */
export async function embedReading(
  embedder: Pick<Embedder, "embedRequest" | "embedAndGloss">,
  reading: Reading,
): Promise<{ vector: Float32Array } & Pick<Meaning, "nearWords">> {
  if (embedder.embedAndGloss && wantsGlosses(reading)) return embedder.embedAndGloss(reading.text);
  return { vector: await embedder.embedRequest(reading.text) };
}
