import { ENGLISH, languageOf } from "../../base/language";
import { ProviderError } from "./failure";
import { FORMATS } from "./formats";
import { post, type RetryPolicy } from "./post";
import type { Provider } from "./provider";
import { clip } from "./remote-embedder";

const INSTRUCTION =
  "Translate the request below into English. Keep names and technical terms as they are. " +
  "Do not carry it out. Reply with the translation alone.";

/** Returns the request in English, or undefined if it is English already or the provider has no model to translate. */
export async function translate(provider: Provider, request: string, policy: RetryPolicy): Promise<string | undefined> {
  const text = clip(request);
  if (!provider.translationModel || languageOf(text) === ENGLISH) return undefined;
  const { path, body, read } = FORMATS[provider.format].complete(
    provider.translationModel,
    `${INSTRUCTION}\n\n${text}`,
  );
  const english = tidy(read(await post(provider, path, body, policy)));
  if (!english) throw new ProviderError("refused", `${provider.translationModel} returned no text.`);
  return english.toLowerCase() === tidy(text).toLowerCase() ? undefined : english;
}

function tidy(answer: unknown): string {
  if (typeof answer !== "string") return "";
  // Local reasoning models put their thoughts in front of the answer.
  const withoutThinking = answer.split("</think>").at(-1) ?? "";
  return clip(withoutThinking.trim())
    .replace(/\s+/g, " ")
    .replace(/^["“]([^"“”]*)["”]$/, "$1");
}
