/** A skill scores this only when the request is its name. */
export const EXACT_NAME = 100;
/** The hook offers a skill from this score. */
export const CONFIDENT_FROM = 60;
export const NO_MATCH_BELOW = 30;
/** The hook offers only skills among this many best. */
export const MAX_OFFERS = 3;
