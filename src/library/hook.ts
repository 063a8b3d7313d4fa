export { answerAsHookChild, answerHook } from "../hook/answer";
