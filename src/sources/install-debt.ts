import { type Host, skrtPath } from "../base/host";
import { isObject, type JsonObject } from "../base/json";
import { readState, updateState } from "../store/state-file";

/** A source's name, and its folder: a name that is given to another checkout owes nothing. */
export type Debtor = [name: string, folder: string];

/** The revision that a source stood at before an update whose install commands have not all succeeded. */
export function installOwedSince(host: Host, debtor: Debtor): string | undefined {
  const revision = debtsIn(readState(statePath(host)))[JSON.stringify(debtor)];
  return typeof revision === "string" ? revision : undefined;
}

/** `undefined` settles the debt. */
export function recordInstallOwed(host: Host, debtor: Debtor, since: string | undefined): Promise<void> {
  return updateState(statePath(host), (state) => ({
    ...state,
    installOwedSince: { ...debtsIn(state), [JSON.stringify(debtor)]: since },
  }));
}

function debtsIn(state: JsonObject | undefined): JsonObject {
  return isObject(state?.installOwedSince) ? state.installOwedSince : {};
}

function statePath(host: Host): string {
  return skrtPath(host, "state", "sources.json");
}
