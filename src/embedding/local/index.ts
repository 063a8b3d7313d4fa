import { messageOf, UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import type { Embedder } from "../embedder";
import { encode } from "./encode";
import { type Glossary, openGlossary } from "./glossary";
import type { Workload } from "./graph";
import { TUNED_SKILL_TOKENS } from "./layout";
import { findModel, type Model } from "./model";
import { openSession, type Session } from "./session";
import { toVector } from "./vector";

export { isBundled } from "./model";

export interface LocalModel extends Pick<Embedder, "key" | "family"> {
  /**
   * Starts the runtime on another thread before it returns, so call it early and await it late. A model is never
   * unloaded, so a long-lived process keeps the result and does not load again.
   */
  load(workload?: Workload): Promise<LocalEmbedder>;
}

export interface LocalEmbedder extends Embedder {
  runtime: Session["runtime"];
  /** Why this is not the model that was asked for, or not the native runtime. */
  notice?: string;
}

export interface ModelStatus {
  /** `multilingual`, `minilm`, `off`, or the user's folder. */
  model: string;
  /** Absent when no model runs, and keywords answer alone. */
  runtime?: Session["runtime"];
  /** Why the model or runtime is not the usual one, or why none runs. */
  notice?: string;
}

/** Reads one small file and never throws: a model that is missing or broken fails in `load`. */
export function localModel(host: Host, setting: string): LocalModel | undefined {
  if (setting === "off") return undefined;
  try {
    const model = findModel(host, setting);
    return { key: model.key, family: model.family, load: (workload = "few") => load(host, model, workload) };
  } catch (error) {
    return { key: "missing", family: "other", load: () => Promise.reject(loadError(setting, error)) };
  }
}

/** Really runs the model, since only that shows which runtime works on this machine. */
export async function modelStatus(host: Host, setting: string): Promise<ModelStatus> {
  try {
    const embedder = await localModel(host, setting)?.load();
    if (!embedder) return { model: setting };
    await embedder.embedRequest("status");
    const { family, runtime, notice } = embedder;
    return { model: family === "other" ? setting : family, runtime, notice };
  } catch (error) {
    return { model: setting, notice: messageOf(error) };
  }
}

async function load(host: Host, model: Model, workload: Workload): Promise<LocalEmbedder> {
  const [session, tokenize] = await Promise.all([
    openSession(host, model, workload),
    import("./tokenizer").then(({ openTokenizer }) => openTokenizer(model)),
  ]).catch((error) => Promise.reject(loadError(model.name, error)));

  // Texts are embedded one at a time. In a batch, padding and shared quantisation would make a vector depend on its
  // neighbours.
  async function embed(text: string, prefix = "", tokenLimit?: number) {
    try {
      const { states, tokens } = await encode(session.graph, tokenize(prefix + text, tokenLimit));
      return { vector: toVector(states, model.pooling), tokens };
    } catch (error) {
      throw new UserError(`The model ${model.name} failed: ${messageOf(error)}`);
    }
  }

  const skillTokens = model.family === "multilingual" ? TUNED_SKILL_TOKENS : undefined;
  let glossary: Promise<Glossary> | undefined;
  async function embedAndGloss(text: string) {
    glossary ??= openGlossary(host, model).catch((error) => Promise.reject(loadError(model.name, error)));
    const [nearestTo, { vector, tokens }] = await Promise.all([glossary, embed(text)]);
    return { vector, nearWords: tokens ? await nearestTo(tokens) : [] };
  }

  return {
    key: model.key,
    family: model.family,
    noSkill: model.noSkill,
    batchSize: session.runtime === "native" ? 16 : 2,
    runtime: session.runtime,
    notice: [model.notice, session.notice].filter(Boolean).join(" ") || undefined,
    embedRequest: async (text) => (await embed(text, model.prefixes?.request)).vector,
    embedAndGloss: model.family === "multilingual" ? embedAndGloss : undefined,
    async embedSkills(texts) {
      const vectors = [];
      for (const text of texts) {
        vectors.push((await embed(text, model.prefixes?.skill, skillTokens)).vector);
        // A run blocks the thread. Between runs, let a keystroke or a signal through.
        await new Promise(setImmediate);
      }
      return vectors;
    },
  };
}

function loadError(name: string, cause: unknown): UserError {
  return new UserError(`Cannot load the model ${name}: ${messageOf(cause)}`);
}
