export { withLazyReads } from "../cache/pack";
export { answerAsHookChild, answerHook } from "../hook/answer";
