import { messageOf } from "../base/errors";
import { expandPath, type Host, skrtPath } from "../base/host";
import { type JsonObject, parseObject } from "../base/json";
import { readIfPresent } from "../base/read-file";
import { Section } from "./config-section";

/** `~/.skrt/config.json` with every default filled in. */
export interface Config {
  /** The absolute paths of the user's folders, then of the default ones that the user has not removed. */
  skillDirs: string[];
  /** The absolute paths of folders that are left out even where an agent reads them. */
  removedDirs: string[];
  /** How the file or the defaults spell each of `skillDirs`. */
  dirLabels: Record<string, string>;
  ignoreDirNames: string[];
  pinned: string[];
  weights: Record<string, number>;
  /** Whether earlier uses and ignored offers move scores. */
  learn: boolean;
  topN: number;
  minScore: number;
  /** `multilingual`, `minilm`, `off`, or a model folder. */
  embedder: string;
  /** `api` alone is no consent: the Go tool writes it unasked. */
  provider: "api" | "local";
  providerMode: "provider_first" | "local_first";
  /** This is undefined when the file does not say clearly where requests should go. Then none is sent. */
  api: ApiSettings | undefined;
  /** The weights sum to 1. */
  fusion: { keywordWeight: number; aiWeight: number; timeoutMs: number };
  sources: Source[];
  /** What was wrong with the file. Reading never fails: a bad value gives its default. */
  warnings: string[];
}

/** What is unset here takes a default that fits the endpoint. */
export interface ApiSettings {
  endpoint: string;
  keyName: string;
  model?: string;
  translationModel?: string;
  dimensions?: number;
  batchSize?: number;
  queryPrefix?: string;
  documentPrefix?: string;
}

/** A git checkout that `skrt update` pulls. */
export interface Source {
  name: string;
  /** The path is as stored, so it may start with `~`. */
  path: string;
  install: string[];
  reindex: boolean;
  disabled: boolean;
}

export const DEFAULT_SKILL_DIRS = [
  "~/.gemini/antigravity/skills",
  "~/.agents/skills",
  "~/.config/opencode/skills",
  "~/.qwen/skills",
  "~/.cc-switch/skills",
  "~/.codex/skills",
  "~/.codex/vendor_imports/skills",
  "./.agent/skills",
];
const DEFAULT_IGNORED = [".git", ".agency-agents-repo", ".kdense-repo", ".superpowers-repo"];
const DEFAULT_ENDPOINT = "https://generativelanguage.googleapis.com/v1beta";
const DEFAULT_FUSION = { keywordWeight: 0.6, aiWeight: 0.4, timeoutMs: 10_000 };
/** The Go tool writes this unasked, and no provider answers that fast. */
const GO_TIMEOUT_MS = 500;
/** Node fires any longer timer at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export function configPath(host: Host): string {
  return skrtPath(host, "config.json");
}

export function readConfig(host: Host): Config {
  const path = configPath(host);
  try {
    return configFrom(host, parseObject(path, readIfPresent(path)));
  } catch (error) {
    const warnings = [`${messageOf(error)} Using the default settings, and no provider.`];
    return { ...configFrom(host, {}), provider: "local", api: undefined, warnings };
  }
}

export function configFrom(host: Host, stored: JsonObject): Config {
  const warnings: string[] = [];
  const root = new Section(stored, (key, expected, effect) => {
    warnings.push(`${configPath(host)}: "${key}" must be ${expected}, and ${effect}.`);
  });
  const weights = root.section("weights");
  return {
    ...readFolders(host, root),
    ignoreDirNames: [...new Set([...root.texts("ignore_dir_names"), ...DEFAULT_IGNORED])],
    pinned: [...new Set(root.texts("pinned"))],
    // With no prototype, a skill called "constructor" has no weight.
    weights: Object.setPrototypeOf(
      Object.fromEntries(weights.keys().map((name) => [name, weights.number(name) ?? 0])),
      null,
    ),
    learn: root.flag("learn") ?? true,
    topN: root.count("top_n") ?? 5,
    minScore: root.number("min_score") ?? 10,
    embedder: root.name("embedder") ?? "multilingual",
    provider: readChoice(root, "provider", "api", "local"),
    providerMode: readChoice(root, "provider_mode", "provider_first", "local_first"),
    api: readApi(root, warnings),
    fusion: readFusion(root.section("fusion")),
    sources: root.sections("sources").flatMap((source) => readSource(source, warnings)),
    warnings,
  };
}

export function withoutTrailingSlashes(endpoint: string): string {
  return endpoint.replace(/(?<!\/)\/+$/, "");
}

function readFolders(host: Host, root: Section): Pick<Config, "skillDirs" | "removedDirs" | "dirLabels"> {
  const byPath = (entries: string[]) => Object.fromEntries(entries.map((typed) => [expandPath(host, typed), typed]));
  const listed = byPath(root.texts("skill_dirs"));
  const removedDirs = Object.keys(byPath(root.texts("removed_skill_dirs"))).filter((folder) => !listed[folder]);
  const dirLabels = { ...listed, ...byPath(DEFAULT_SKILL_DIRS) };
  return {
    skillDirs: Object.keys(dirLabels).filter((folder) => !removedDirs.includes(folder)),
    removedDirs,
    dirLabels,
  };
}

/** An invalid value counts as the local choice, so that a typo never sends requests off this machine. */
function readChoice<Choice extends string>(root: Section, key: string, usual: Choice, local: Choice): Choice {
  const stored = root.raw(key) ?? "";
  if (stored === "" || stored === usual) return usual;
  if (stored !== local) root.reject(key, `"${usual}" or "${local}"`, `counts as "${local}"`);
  return local;
}

function readApi(root: Section, warnings: string[]): ApiSettings | undefined {
  const known = warnings.length;
  const api = root.section("providers").section("api");
  const endpoint = withoutTrailingSlashes(api.name("endpoint") ?? DEFAULT_ENDPOINT);
  const keyName = api.name("api_key_env") ?? "GEMINI_API_KEY";
  if (warnings.length > known) return undefined;
  return {
    endpoint,
    keyName,
    model: api.name("model"),
    translationModel: api.name("translation_model"),
    dimensions: api.count("dimensions"),
    batchSize: api.count("batch_size"),
    queryPrefix: api.text("query_prefix"),
    documentPrefix: api.text("document_prefix"),
  };
}

function readFusion(fusion: Section): Config["fusion"] {
  const weight = (key: string) => Math.max(0, fusion.number(key) ?? 0);
  const [keyword, ai] = [weight("keyword_weight"), weight("ai_weight")];
  const stored = fusion.count("timeout_ms") ?? GO_TIMEOUT_MS;
  const timeoutMs = stored === GO_TIMEOUT_MS ? DEFAULT_FUSION.timeoutMs : Math.min(stored, MAX_TIMEOUT_MS);
  if (keyword + ai === 0) return { ...DEFAULT_FUSION, timeoutMs };
  return { keywordWeight: keyword / (keyword + ai), aiWeight: ai / (keyword + ai), timeoutMs };
}

function readSource(source: Section, warnings: string[]): Source[] {
  const known = warnings.length;
  const [name, path] = [source.name("name"), source.name("path")];
  if (!name || !path) {
    if (warnings.length === known) source.reject(name ? "path" : "name", "given");
    return [];
  }
  const [install, reindex, disabled] = [source.texts("install"), source.flag("reindex"), source.flag("disabled")];
  // A source that we cannot read in full must not run commands.
  return [{ name, path, install, reindex: reindex ?? false, disabled: disabled || warnings.length > known }];
}
