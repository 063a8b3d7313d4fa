/** Turns text into unit vectors, locally or through a provider. */
export interface Embedder {
  /** Names the vector space: it changes with anything that changes a vector, and with nothing else. */
  key: string;
  /** A bundled model has fitted weights of its own; any other is scaled from its own cosines. */
  family: "multilingual" | "minilm" | "other";
  /** How many skills to pass at once. Each batch is stored before the next starts. */
  batchSize: number;
  /** Only the tuned multilingual model has one. */
  noSkill?: NoSkillHead;
  embedRequest(text: string): Promise<Float32Array>;
  /** Returns the same vector, and for each of the text's tokens the English words that mean most nearly the same. */
  embedAndGloss?(text: string): Promise<{ vector: Float32Array; nearWords: NearWord[][] }>;
  embedSkills(texts: readonly string[]): Promise<Float32Array[]>;
}

/**
 * The dot product of a request's vector with `vector`, plus `bias`, is the cosine that a skill must beat to be more
 * likely needed than not.
 */
export interface NoSkillHead {
  vector: Float32Array;
  bias: number;
}

export interface NearWord {
  word: string;
  cosine: number;
}
