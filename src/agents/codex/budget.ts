import { join } from "node:path";
import { byCodeUnits } from "../../base/collections";
import { listAt, namedModel, positive, readSettings, stringAt, valueAt } from "../common/settings";
import { newestTranscripts, peek } from "../common/transcript-peek";
import type { AgentContext } from "../context";
import type { Inventory, Listing } from "../listing";
import { codexHome } from "./agent";

/** The most that `skills.max_context_tokens` can give. */
export const MAX_BUDGET = 10_000;

const DEFAULT_MODEL = "gpt-6.1-sol";
/** Each model's window, and the most that `model_context_window` can make of it. The first prefix that fits counts. */
const WINDOWS = [
  { prefix: "gpt-6.1-terra", usual: 500_000, most: 872_000 },
  { prefix: "gpt-daybreak-red", usual: 372_000, most: 372_000 },
  ...["gpt-6", "gpt-5.6", "gpt-daybreak"].map((prefix) => ({ prefix, usual: 272_000, most: 872_000 })),
];
const OTHER_WINDOW = { usual: 272_000, most: 272_000 };

export function settleBudget(
  context: AgentContext,
  settings: Inventory["settings"],
  asked: string | undefined,
): { model: NonNullable<Listing["model"]>; tokens: number } {
  const model = namedModel(asked, "--model") ??
    namedModel(settings?.model, "config.toml") ??
    namedModel(lastModel(context), "newest transcript") ?? { name: DEFAULT_MODEL, source: "assumed" };
  const stated = positive(settings?.budget);
  if (stated) return { model, tokens: Math.min(stated, MAX_BUDGET) };
  const { usual, most } = windowOf(context, model.name);
  const window = Math.min(positive(settings?.window) ?? usual, most);
  return { model, tokens: Math.max(1, Math.floor(window / 50)) };
}

/** Codex keeps the models that its server last announced, which can be newer than our table. */
function windowOf(context: AgentContext, model: string): { usual: number; most: number } {
  const cache = readSettings(context, join(codexHome(context), "models_cache.json"), JSON.parse);
  const announced = listAt(cache, "models").find((item) => stringAt(item, "slug") === model);
  const usual = positive(valueAt(announced, "context_window"));
  if (usual) return { usual, most: positive(valueAt(announced, "max_context_window")) ?? usual };
  return WINDOWS.find(({ prefix }) => model.startsWith(prefix)) ?? OTHER_WINDOW;
}

function lastModel(context: AgentContext): string | undefined {
  // Sessions are filed by year, month and day.
  let folder = join(codexHome(context), "sessions");
  for (let level = 0; level < 3; level++) {
    const names = context.reader.list(folder).flatMap(({ name }) => (/^\d+$/.test(name) ? name : []));
    folder = join(folder, names.sort(byCodeUnits).at(-1) ?? "");
  }
  const transcripts = newestTranscripts(context.reader, [folder]);
  const pick = (line: unknown) =>
    stringAt(line, "type") === "turn_context" ? stringAt(line, "payload", "model") : undefined;
  return peek(transcripts, "end", '"turn_context"', pick) ?? peek(transcripts, "start", '"turn_context"', pick);
}
