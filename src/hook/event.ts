import type { PromptEvent } from "../agents/hook";

/** Whole prompts made of these words ask for nothing new. */
const ACKNOWLEDGEMENTS = new Set(
  `a again agreed ahead all alright and approved awesome bye can carry cheers confirm confirmed continue cool correct do
  done exactly excellent fine for go going good got great hello hey hi i is it k keep let lets lgtm looks lot makes me
  much n next nice no nope not now ok okay on perfect please pls proceed retry right s sense so sounds stop sure thank
  thanks that the this thx to try ty understood very wait well work worked works y yeah yep yes you yup
  si sí vale gracias continúa sigue sim obrigado obrigada oui non merci d accord ja nein danke weiter bitte grazie
  да нет спасибо хорошо ок продолжай дальше 好 好的 是 是的 对 嗯 行 可以 继续 谢谢 謝謝 繼續 没问题 明白 收到
  はい いいえ 了解 了解です ありがとう ありがとうございます 続けて お願いします 네 예 응 좋아 좋아요 계속 감사합니다 고마워`.split(
    /\s+/,
  ),
);
const LONGEST_ACKNOWLEDGEMENT = 80;

/** A path such as `/tmp/a.pdf` is no command. */
const SLASH_COMMAND = /^\/[\w:.-]+(\s|$)/;
/** Agents wrap their own messages in tags such as `<task-notification>`. No HTML element has `-` or `_` in its name. */
const MACHINE_MADE =
  /^(<[a-z]+[-_][\w-]+[\s>]|\[(system|request interrupted|scheduled)|this session is being continued|caveat: the messages below|system: )/i;
/** What an editor or another hook puts in front of the user's own words. */
const ATTACHED_CONTEXT = /^<(ide_\w+|system[-_]reminder|hook_context)>.*?<\/\1>\s*/s;

/** All eight agents use these names, or leave them out. */
export function readEvent(input: Record<string, unknown>): PromptEvent {
  const text = (...keys: string[]) =>
    keys.map((key) => input[key]).find((value): value is string => typeof value === "string" && value !== "");
  const [root] = Array.isArray(input.workspace_roots) ? input.workspace_roots : [];
  let prompt = text("prompt")?.trim() ?? "";
  for (let found = ATTACHED_CONTEXT.exec(prompt); found; found = ATTACHED_CONTEXT.exec(prompt))
    prompt = prompt.slice(found[0].length);
  return {
    prompt,
    session: text("session_id", "sessionId", "conversation_id"),
    cwd: text("cwd") ?? (typeof root === "string" ? root.replace(/^\/(?=\w:)/, "") : undefined),
    transcript: text("transcript_path"),
    model: text("model"),
  };
}

/** Whether a person asked for something. */
export function isRequest(prompt: string): boolean {
  if (SLASH_COMMAND.test(prompt) || MACHINE_MADE.test(prompt)) return false;
  if (prompt.length > LONGEST_ACKNOWLEDGEMENT) return true;
  // Unicode classes such as \p{L} take milliseconds to compile, so this lists what is not a letter.
  const words = prompt
    .toLowerCase()
    .split(/[\0-@[-`{-\xbf\u2000-\u2bff\u3000-\u303f\ud800-\udfff\uff01-\uff0f\uff1f]|\ufe0f/);
  return words.some((word) => word !== "" && !ACKNOWLEDGEMENTS.has(word));
}
