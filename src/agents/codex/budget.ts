import { join } from "node:path";
import { listAt, namedModel, positive, readSettings, stringAt, valueAt } from "../common/settings";
import { isNewer } from "../common/version";
import type { AgentContext } from "../context";
import type { Inventory, Listing } from "../listing";
import { codexHome } from "./agent";

/** The most that `skills.max_context_tokens` can give. */
export const MAX_BUDGET = 10_000;

/** The default model of each version after the one named. */
const DEFAULT_MODELS = [
  { after: "0.172.0", name: "gpt-6.3-astra" },
  { after: "0.169.0", name: "gpt-6.2-sol" },
];
const OLDEST_DEFAULT_MODEL = "gpt-6.1-sol";
/** Each model's window, and the most that `model_context_window` can make of it. The first prefix that fits counts. */
const WINDOWS: { prefix: string; usual: number; most: number; after?: string }[] = [
  { prefix: "gpt-6.2-sol", usual: 500_000, most: 872_000 },
  { prefix: "gpt-6.1-sol", usual: 500_000, most: 872_000, after: "0.169.0" },
  { prefix: "gpt-6.1-terra", usual: 500_000, most: 872_000 },
  { prefix: "gpt-daybreak-red", usual: 372_000, most: 372_000 },
  ...["gpt-6", "gpt-5.6", "gpt-daybreak"].map((prefix) => ({ prefix, usual: 272_000, most: 872_000 })),
];
const OTHER_WINDOW = { usual: 272_000, most: 272_000 };

export function resolveBudget(
  context: AgentContext,
  settings: Inventory["settings"],
  { asked, lastUsed, version }: { asked: string | undefined; lastUsed(): string | undefined; version: string },
): { model: NonNullable<Listing["model"]>; tokens: number } {
  const assumed = DEFAULT_MODELS.find(({ after }) => isNewer(version, after))?.name ?? OLDEST_DEFAULT_MODEL;
  const model = namedModel(asked, "--model") ??
    namedModel(settings?.model, "config.toml") ??
    namedModel(lastUsed(), "newest transcript") ?? { name: assumed, source: "assumed" };
  const stated = positive(settings?.budget);
  if (stated) return { model, tokens: Math.min(stated, MAX_BUDGET) };
  const { usual, most } = windowOf(context, model.name, version);
  const window = Math.min(positive(settings?.window) ?? usual, most);
  return { model, tokens: Math.max(1, Math.floor(window / 50)) };
}

/** Codex keeps the models that its server last announced, which can be newer than our table. */
function windowOf(context: AgentContext, model: string, version: string): { usual: number; most: number } {
  const cache = readSettings(context, join(codexHome(context), "models_cache.json"), JSON.parse);
  const announced = listAt(cache, "models").find((item) => stringAt(item, "slug") === model);
  const usual = positive(valueAt(announced, "context_window"));
  if (usual) return { usual, most: positive(valueAt(announced, "max_context_window")) ?? usual };
  return (
    WINDOWS.find(({ prefix, after = "0.0.0" }) => model.startsWith(prefix) && isNewer(version, after)) ?? OTHER_WINDOW
  );
}
