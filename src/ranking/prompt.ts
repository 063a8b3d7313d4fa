// What an agent hands to its prompt hook is not always what a person typed. The hook loads this file before any other
// part of ranking, so it imports nothing.

/** Whole prompts made of these words ask for nothing new. */
const ACKNOWLEDGEMENTS = new Set(
  `a again agreed ahead all alright and approved awesome bye can carry cheers confirm confirmed continue cool correct do
  done exactly excellent fine for go going good got great hello hey hi i is it k keep let lets lgtm looks lot makes me
  much n next nice no nope not now ok okay on perfect please pls proceed resume retry right s sense so sounds stop sure
  thank thanks that the this thx to try ty understood very wait well work worked works y yeah yep yes you yup
  si sí vale gracias continúa sigue sim obrigado obrigada oui non merci d accord ja nein danke weiter bitte grazie
  да нет спасибо хорошо ок продолжай дальше 好 好的 是 是的 对 嗯 行 可以 继续 谢谢 謝謝 繼續 没问题 明白 收到
  はい いいえ 了解 了解です ありがとう ありがとうございます 続けて お願いします 네 예 응 좋아 좋아요 계속 감사합니다 고마워`.split(
    /\s+/,
  ),
);
const LONGEST_ACKNOWLEDGEMENT = 80;

/** How the messages start that an agent sends to itself. */
const AGENT_MESSAGE =
  /^(<[\w-]*(notification|[-_]message|scheduled)[\w-]*[\s>]|\[(system|scheduled)|this session is being continued|caveat: the messages below|system: |# AGENTS\.md instructions|base directory for this skill|stop hook feedback)/i;
const TAG = /<(\/?)([a-zA-Z][\w:-]{0,60})(?:\s[^<>]{0,500})?>/g;
/** No HTML element has such a name, and a component's name starts with a capital. */
const WRAPPER_TAG = /^[a-z]+[-_:A-Z]|^(context|attachments?|reminder|instructions|INSTRUCTIONS|file|image|system)$/;
const USER_TAG = /^user[-_]?(query|request|message|prompt|input)$/i;
/** The Codex extension lists the open files and the selection above this heading. */
const REQUEST_HEADING = /^#+ My request(?: for \w+)?:/m;
/** Gemini CLI and Qwen Code append the files that a prompt refers to. */
const APPENDED_FILES = /^--- Content from referenced files ---/m;
const PLACEHOLDER = /\[(?:Image|Pasted|Request interrupted)[^\]\n]{0,80}\]/g;

/** Returns the words that the person typed, without what an agent or an editor put around them. */
export function typedText(prompt: string): string {
  const unwrapped = withoutWrappers(prompt).split(REQUEST_HEADING).at(-1) ?? "";
  return (unwrapped.split(APPENDED_FILES, 1)[0] ?? "").replace(PLACEHOLDER, "").trim();
}

/** Tells whether a person asked for something. */
export function isRequest(prompt: string): boolean {
  const text = typedText(prompt);
  const isUnclosedWrapper = WRAPPER_TAG.test(/^<([\w:-]+)>\s*\n/.exec(text)?.[1] ?? "");
  const isAgentMessage = (start: string) => AGENT_MESSAGE.test(start) && !start.startsWith("<user");
  if (isAgentMessage(prompt.trimStart()) || isAgentMessage(text) || isUnclosedWrapper) return false;
  if (text.length > LONGEST_ACKNOWLEDGEMENT) return true;
  // Unicode classes such as \p{L} take milliseconds to compile, so this lists what is not a letter.
  const words = text
    .toLowerCase()
    .split(/[\0-@[-`{-\xbf\u2000-\u2bff\u3000-\u303f\ud800-\udfff\uff01-\uff0f\uff1f]|\ufe0f/);
  return words.some((word) => word !== "" && !ACKNOWLEDGEMENTS.has(word));
}

/** Tells whether it is the command that compacts a session, or the summary that a compaction leaves. */
export function isCompaction(prompt: string): boolean {
  return /^(\/(compact|compress|summarize)(\s|$)|this session is being continued)/i.test(prompt);
}

/** Returns the name in a text that starts with `/name`. A path such as `/tmp/a.pdf` is no command. */
export function slashCommand(text: string): string | undefined {
  return /^\/([\w:.-]+)(?:\s|$)/.exec(text)?.[1];
}

/** Removes each wrapper element with its content. If an element holds the user's own words, only those are kept. */
function withoutWrappers(prompt: string): string {
  const open = new Map<string, { start: number; contentStart: number }>();
  const cuts: { start: number; end: number }[] = [];
  let ownWords: string | undefined;
  for (const { 0: tag, 1: slash, 2: name = "", index } of prompt.matchAll(TAG)) {
    if (!WRAPPER_TAG.test(name)) continue;
    const opening = open.get(name);
    if (!slash && !opening) open.set(name, { start: index, contentStart: index + tag.length });
    if (!slash || !opening) continue;
    open.delete(name);
    if (USER_TAG.test(name)) ownWords = prompt.slice(opening.contentStart, index);
    while ((cuts.at(-1)?.start ?? -1) > opening.start) cuts.pop();
    cuts.push({ start: opening.start, end: index + tag.length });
  }
  const kept = cuts.map(({ start }, at) => prompt.slice(cuts[at - 1]?.end ?? 0, start));
  return ownWords ?? [...kept, prompt.slice(cuts.at(-1)?.end ?? 0)].join("\n");
}
