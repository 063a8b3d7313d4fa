import { type Host, skrtPath } from "../base/host";
import { isObject, type JsonObject } from "../base/json";
import { readState, updateState } from "../store/state-file";

/** The folder is part of the key, so that a name that is given to another checkout has no pending install. */
export type SourceKey = [name: string, folder: string];

/** Returns the revision that a source was at before an update whose install commands have not all succeeded. */
export function pendingInstallSince(host: Host, sourceKey: SourceKey): string | undefined {
  const revision = pendingInstallsIn(readState(statePath(host)))[JSON.stringify(sourceKey)];
  return typeof revision === "string" ? revision : undefined;
}

/** Passing `undefined` records that the install has finished. */
export function recordPendingInstall(host: Host, sourceKey: SourceKey, since: string | undefined): Promise<void> {
  return updateState(statePath(host), (state) => ({
    ...state,
    installOwedSince: { ...pendingInstallsIn(state), [JSON.stringify(sourceKey)]: since },
  }));
}

function pendingInstallsIn(state: JsonObject | undefined): JsonObject {
  return isObject(state?.installOwedSince) ? state.installOwedSince : {};
}

function statePath(host: Host): string {
  return skrtPath(host, "state", "sources.json");
}
