import { messageOf } from "../../base/errors";
import type { Host } from "../../base/host";
import { modelsOf } from "../../embedding/remote/provider";
import { checkEndpoint, SERVICES, serviceAt } from "../../embedding/remote/services";
import { type ApiSettings, type Config, readConfig } from "../../store/config";
import { findKey, type Key } from "../../store/credentials";
import { isProviderChosen, usesProvider } from "./consent";

export interface ProviderStatus {
  provider: Config["provider"];
  mode: Config["providerMode"];
  /** Whether a plain query goes to the endpoint. */
  active: boolean;
  /** Whether the user has chosen this endpoint, and has not gone back to `local` since. */
  consent: boolean;
  /** Why a plain query stays on this machine although the config says `api`. */
  reason?: string;
  api?: {
    endpoint: string;
    model: string;
    translationModel?: string;
    keyName: string;
    key?: { masked: string; origin: Key["origin"] };
  };
  fusion: Config["fusion"];
  warnings: string[];
}

export const PROVIDER_MODELS = SERVICES.map(({ title, endpoint, models, translationModel, keyName }) => ({
  service: title,
  endpoint,
  models,
  translationModel,
  needsKey: keyName !== undefined,
}));

/** Makes no request. */
export function providerStatus(host: Host, config = readConfig(host)): ProviderStatus {
  const { provider, providerMode: mode, fusion, warnings } = config;
  const status = { provider, mode, fusion, warnings, active: false, consent: false };
  if (!config.api) return { ...status, reason: "The config cannot be read." };
  try {
    const api = describeApi(host, config.api);
    const consent = isProviderChosen(host, config);
    const lacksKey = !api.key && serviceAt(api.endpoint).keyName !== undefined;
    const active = usesProvider(host, config, undefined) && !lacksKey;
    const reason = active || provider === "local" ? undefined : whyLocal(lacksKey, consent);
    return { ...status, active, consent, reason, api };
  } catch (error) {
    return { ...status, reason: messageOf(error) };
  }
}

function whyLocal(lacksKey: boolean, consent: boolean): string {
  if (lacksKey) return "There is no key. To use a provider, run `skrt provider setup`.";
  if (!consent) return "You have not agreed to this endpoint. To use it, run `skrt provider set api`.";
  return "In local_first mode only `-p api` uses the provider.";
}

function describeApi(host: Host, settings: ApiSettings): NonNullable<ProviderStatus["api"]> {
  const { endpoint, keyName } = settings;
  checkEndpoint(endpoint);
  const key = findKey(host, keyName);
  return { endpoint, ...modelsOf(settings), keyName, key: key && { masked: mask(key.value), origin: key.origin } };
}

/** The mask never shows more than half of a key. */
function mask(key: string): string {
  return key.length < 16 ? "****" : `${key.slice(0, 4)}...${key.slice(-4)}`;
}
