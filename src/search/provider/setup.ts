import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { updateFile } from "../../edits/update-file";
import { ProviderError } from "../../embedding/remote/failure";
import { modelsOf, type Provider, providerOf } from "../../embedding/remote/provider";
import { remoteEmbedder } from "../../embedding/remote/remote-embedder";
import { checkEndpoint, isLoopback, serviceAt } from "../../embedding/remote/services";
import { type ApiSettings, configPath, withoutTrailingSlashes } from "../../store/config";
import { type ConfigDraft, editConfig, readDraft } from "../../store/config-write";
import { credentialsPath, findKey, withKey } from "../../store/credentials";
import { readState, updateState } from "../../store/state-file";
import { type ConsentRecord, consentPath } from "./consent";

/** What is left out stays as it is, unless it belonged to another endpoint. */
interface SetupOptions {
  endpoint?: string;
  model?: string;
  /** `off` turns translation off. */
  translationModel?: string;
  keyName?: string;
  key?: string;
  keywordWeight?: number;
  aiWeight?: number;
  /** Saves without calling the endpoint. */
  skipTest?: boolean;
}

interface SetupPlan {
  endpoint: string;
  model: string;
  keyName: string;
  hasKey: boolean;
  needsKey: boolean;
  /** What will be sent, and where. */
  disclosure: string;
}

/** A local server may have to load its model first. */
const TEST_TIMEOUT_MS = 30_000;

/** Returns what `setupProvider` would store. It changes nothing and makes no request. */
export function planSetup(host: Host, options: SetupOptions): SetupPlan {
  const api = applyOptions(host, readDraft(host), options);
  return {
    endpoint: api.endpoint,
    model: modelsOf(api).model,
    keyName: api.keyName,
    hasKey: Boolean(options.key?.trim() || findKey(host, api.keyName)),
    needsKey: serviceAt(api.endpoint).keyName !== undefined,
    disclosure: disclosureFor(api),
  };
}

/** Settings that the server rejects are not saved. If the server cannot be asked, they are saved with a warning. */
export async function setupProvider(
  host: Host,
  options: SetupOptions,
): Promise<{ tested: boolean; warnings: string[] }> {
  const api = applyOptions(host, readDraft(host), options);
  const newKey = options.key?.trim() || undefined;
  const knownKey = findKey(host, api.keyName);
  const provider = providerOf(api, newKey ?? knownKey?.value);
  assertConsentWritable(host);
  const untested = options.skipTest ? undefined : await test(host, provider, keyAdvice(host, api, provider));

  // The key goes first, so that a failed write never leaves the provider on without it.
  if (newKey) await updateFile(credentialsPath(host), (text) => withKey(text, api.keyName, newKey), { mode: 0o600 });
  await turnOn(host, (draft) => applyOptions(host, draft, options));

  const warnings = untested ? [`Saved, but not tested: ${untested}`] : [];
  if (newKey && knownKey?.origin === "env" && knownKey.value !== newKey) {
    warnings.push(`${api.keyName} is also set in the environment, and that key is used until you unset it.`);
  }
  const url = new URL(api.endpoint);
  if (url.protocol === "http:" && !isLoopback(url)) {
    warnings.push("The endpoint is plain http, so the network can read what is sent, including any key.");
  }
  return { tested: !options.skipTest && !untested, warnings };
}

/** Choosing `api` is consent for the endpoint that is configured now. Resolves to what will be sent there. */
export async function setProvider(host: Host, choice: "local" | "api"): Promise<{ disclosure?: string }> {
  if (choice === "api") {
    assertConsentWritable(host);
    const api = await turnOn(host, (draft) => apiOf(host, draft));
    return { disclosure: disclosureFor(api) };
  }
  await editConfig(host, (draft) => {
    draft.set("provider", "local");
    draft.set("provider_mode", "local_first");
  });
  await updateState(consentPath(host), (record) => record && { ...record, allowed: false });
  return {};
}

/** A damaged or newer record must stop us before anything else is saved. */
function assertConsentWritable(host: Host): void {
  readState(consentPath(host));
}

async function turnOn(host: Host, prepare: (draft: ConfigDraft) => ApiSettings): Promise<ApiSettings> {
  const api = await editConfig(host, (draft) => {
    draft.set("provider", "api");
    draft.set("provider_mode", "provider_first");
    const prepared = prepare(draft);
    checkEndpoint(prepared.endpoint);
    return prepared;
  });
  const record: ConsentRecord = { endpoint: api.endpoint, keyName: api.keyName, allowed: true };
  await updateState(consentPath(host), () => record);
  return api;
}

function applyOptions(host: Host, draft: ConfigDraft, options: SetupOptions): ApiSettings {
  const before = apiOf(host, draft);
  const endpoint = withoutTrailingSlashes(options.endpoint?.trim() || before.endpoint).replace(/\/embeddings$/, "");
  const url = checkEndpoint(endpoint);
  const service = serviceAt(endpoint);
  const sameService = service === serviceAt(before.endpoint);
  const sameServer = URL.canParse(before.endpoint) && new URL(before.endpoint).origin === url.origin;
  // Under the old name, one server's key would be sent to another, or overwritten by its key.
  const ownKeyName = service.keyName ?? `SKRT_KEY_${url.host.toUpperCase().replace(/\W+/g, "_")}`;
  const keyName = options.keyName?.trim() || (sameServer ? before.keyName : ownKeyName);
  if (options.keyName && !/^[A-Za-z_]\w*$/.test(keyName)) {
    throw new UserError("The key's name must be that of a variable, such as OPENAI_API_KEY, and not the key itself.");
  }
  const kept = sameService ? before : { model: undefined, translationModel: undefined };
  const { model } = modelsOf({ endpoint, keyName, model: options.model?.trim() || kept.model });
  draft.set("providers.api.endpoint", endpoint);
  draft.set("providers.api.api_key_env", keyName);
  draft.set("providers.api.model", model);
  draft.set("providers.api.translation_model", options.translationModel?.trim() || kept.translationModel);
  applyFusion(draft, options);
  return apiOf(host, draft);
}

function applyFusion(draft: ConfigDraft, { keywordWeight, aiWeight }: SetupOptions): void {
  const { fusion } = draft.config();
  const stored = [draft.get("fusion.keyword_weight"), draft.get("fusion.ai_weight")].map((value) => Number(value) || 0);
  const [keptKeyword, keptAi] = stored.some((weight) => weight > 0) ? stored : [fusion.keywordWeight, fusion.aiWeight];
  const [keyword = 0, ai = 0] = [keywordWeight ?? keptKeyword, aiWeight ?? keptAi];
  if (!(keyword >= 0 && ai >= 0 && keyword + ai > 0 && Number.isFinite(keyword + ai))) {
    throw new UserError("The keyword and AI weights must be numbers from 0 up, and not both 0.");
  }
  draft.set("fusion.keyword_weight", keyword);
  draft.set("fusion.ai_weight", ai);
  draft.set("fusion.timeout_ms", fusion.timeoutMs);
}

function apiOf(host: Host, draft: ConfigDraft): ApiSettings {
  const { api, warnings } = draft.config();
  if (api) return api;
  throw new UserError([...warnings, `Nothing was changed; fix "providers" in ${configPath(host)} first.`].join("\n"));
}

/** Throws if the server rejects the settings. Resolves to the reason if they could not be tested. */
async function test(host: Host, provider: Provider, aboutKey: string): Promise<string | undefined> {
  try {
    const policy = { now: host.now, deadline: () => host.now() + TEST_TIMEOUT_MS, retries: 0 };
    await remoteEmbedder(provider, policy).embedRequest("connection test");
    return undefined;
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error;
    if (error.kind !== "key" && error.kind !== "refused") return error.message;
    const advice = error.kind === "key" ? aboutKey : `Check the endpoint and the model (${provider.model})`;
    throw new ProviderError(error.kind, `${error.message} ${advice}. Nothing was saved.`);
  }
}

/** The Go tool would have sent the last server's key to this one. We only tell the user how to do so. */
function keyAdvice(host: Host, api: ApiSettings, { key }: Provider): string {
  if (key) return "Check the key";
  const { keyName } = apiOf(host, readDraft(host));
  const hasOther = keyName !== api.keyName && findKey(host, keyName) !== undefined;
  return `Give one with --key${hasOther ? `, or add --env ${keyName} to send it that one` : ""}`;
}

function disclosureFor(api: ApiSettings): string {
  const { translationModel } = modelsOf(api);
  return [
    `Each skill's name and description (once), and the text of each query, will be sent to ${api.endpoint}.`,
    ...(translationModel
      ? [`Queries that are not in English also go to ${translationModel} there, for translation.`]
      : []),
    "The prompt hook and search as you type never send anything.",
  ].join(" ");
}
