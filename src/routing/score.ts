/** A lower score means that the skill does not match. */
export const NO_MATCH_BELOW = 30;
