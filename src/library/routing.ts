export { withLazyReads } from "../cache/pack";
export { NO_MATCH_BELOW } from "../ranking/score";
export { type Answer, type Match, openSession, type Session, type SessionOptions } from "../search/session";
