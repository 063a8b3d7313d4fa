import { type Host, skrtPath } from "../../base/host";
import type { ApiSettings, Config } from "../../store/config";
import { storedKey } from "../../store/credentials";
import { readState } from "../../store/state-file";

/** What the user agreed to with `provider setup` or `provider set api`. */
export interface ConsentRecord {
  endpoint: string;
  keyName: string;
  /** This is false after `provider set local`. */
  allowed: boolean;
}

/**
 * Tells whether this request may, and should, go to the provider. It never throws, and is cheap when the answer is no.
 */
export function usesProvider(host: Host, config: Config, flag: "local" | "api" | undefined): boolean {
  if (flag) return flag === "api";
  return config.providerMode === "provider_first" && isProviderChosen(host, config);
}

/** Tells whether the user has given lasting consent to this endpoint, and has not gone back to `local` since. */
export function isProviderChosen(host: Host, { provider, api }: Config): boolean {
  return provider === "api" && api !== undefined && hasConsent(host, api);
}

function hasConsent(host: Host, { endpoint, keyName }: ApiSettings): boolean {
  try {
    const record = readState(consentPath(host)) ?? {};
    if (record.allowed === true && record.endpoint === endpoint) return true;
    // A key that was stored for one endpoint says nothing about another.
    const storedForAnother = record.keyName === keyName && record.endpoint !== endpoint;
    return !storedForAnother && storedKey(host, keyName) !== undefined;
  } catch {
    return false;
  }
}

export function consentPath(host: Host): string {
  return skrtPath(host, "state", "consent.json");
}
