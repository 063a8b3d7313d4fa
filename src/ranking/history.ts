/** One session in which something happened to a skill. */
export interface PastEvent {
  daysAgo: number;
  /** Whether it was in the project that the request comes from. */
  here: boolean;
}

export interface SkillHistory {
  uses: readonly PastEvent[];
  /** Offers that the agent did not take. */
  ignored: readonly PastEvent[];
}

/** By a skill's name or its folder's. */
export type History = ReadonlyMap<string, SkillHistory>;
