import { join } from "node:path";
import { BPE, Tokenizer } from "@huggingface/tokenizers";
import { isAscii } from "../../base/text";
import { BUNDLED_FILES, MAX_TOKENS } from "./layout";
import { type Model, readModelJson } from "./model";
import { openVocabulary } from "./vocabulary";

/** Only the start of a long text is tokenised. Chinese fills the limit within the first length, English the second. */
const LENGTHS = [MAX_TOKENS * 2, MAX_TOKENS * 8];

/** The ASCII members of each Unicode class in the multilingual model's pattern. */
const ASCII_CLASSES: Record<string, string> = {
  L: "A-Za-z",
  Lu: "A-Z",
  Ll: "a-z",
  N: "0-9",
  Lt: "",
  Lm: "",
  Lo: "",
  M: "",
};

type Tokenize = (text: string, most?: number) => number[];

/** Returns a function from a text to its first token ids, within the model's own opening and closing marks. */
export function openTokenizer(model: Model): Tokenize {
  const definition = readModelJson<object>(model.folder, "tokenizer.json");
  if (model.family !== "multilingual") return tokenizerFor(model, definition);
  // Compiling the Unicode classes of this model's pattern takes a tenth of a query, and most requests need none of them.
  const forAscii = tokenizerFor(model, withAsciiClasses(definition));
  let forAny: Tokenize | undefined;
  return (text, most) => {
    if (isAscii(text)) return forAscii(text, most);
    forAny ??= tokenizerFor(model, definition);
    return forAny(text, most);
  };
}

function withAsciiClasses(definition: object): object {
  const narrowed = (pattern: string) =>
    pattern
      .replace(/\\p\{\w+\}(?=\{)/g, "[$&]")
      .replace(/\\p\{(\w+)\}/g, (whole, name: string) => ASCII_CLASSES[name] ?? whole);
  return JSON.parse(JSON.stringify(definition, (key, value) => (key === "Regex" ? narrowed(value) : value)));
}

function tokenizerFor({ folder, family }: Model, definition: object): Tokenize {
  const config = readModelJson<{ model_max_length?: number }>(folder, "tokenizer_config.json", {});
  const tokenizer = new Tokenizer(definition, config);
  if (family !== "other") attachVocabulary(tokenizer, join(folder, BUNDLED_FILES.vocabulary));
  const marked = tokenizer.encode("a").ids;
  const lastOfText = tokenizer.encode("a", { add_special_tokens: false }).ids.at(-1) ?? -1;
  const closing = marked.slice(marked.lastIndexOf(lastOfText) + 1);
  return (text, most = MAX_TOKENS) => {
    const limit = Math.min(most, config.model_max_length ?? most);
    let ids: number[] = [];
    for (const length of LENGTHS) {
      ids = tokenizer.encode(text.slice(0, length)).ids;
      if (ids.length > limit) return [...ids.slice(0, limit - closing.length), ...closing];
      if (text.length <= length) break;
    }
    return ids;
  };
}

/** A bundled `tokenizer.json` comes with empty tables. These stand in for them, and read only what a text needs. */
function attachVocabulary({ model }: Tokenizer, path: string): void {
  if (!model) return;
  const idOf = openVocabulary(path);
  model.tokens_to_ids = new LookupMap(idOf);
  // The multilingual model merges any two tokens that spell a third, in the order of the third's id.
  if (model instanceof BPE) model.bpe_ranks = new LookupMap((pair) => idOf((JSON.parse(pair) as string[]).join("")));
}

class LookupMap extends Map<string, number> {
  constructor(override readonly get: (key: string) => number | undefined) {
    super();
  }

  override has(key: string): boolean {
    return this.get(key) !== undefined;
  }
}
