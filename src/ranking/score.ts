/** The request is the skill's name. Nothing else scores this. */
export const EXACT_NAME = 100;
/** From here the hook speaks. */
export const CONFIDENT_FROM = 60;
export const NO_MATCH_BELOW = 30;
/** The hook offers only skills among this many best. */
export const MAX_OFFERS = 3;
