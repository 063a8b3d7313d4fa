// How the terminal and the editor word the status and the settings. It reads no file.

import { count, oneLine } from "../base/text";
import { MINUTE_MS } from "../base/time";
import type { Folder } from "../catalog/folders";
import type { ProviderStatus } from "../search/provider/status";
import type { Source } from "../store/config";
import type { Status } from "./status";

/** Returns the status as plain text. It opens with what is true for this user, and ends with the settings. */
export function describeStatus(status: Status): string {
  const { config, index, model, provider, weights } = status;
  const sections = [
    labelled([
      ["Routing", provider.active ? `through ${provider.api?.endpoint}` : "on this machine; no request leaves it"],
      ["Local model", describeModel(model)],
      ["", model.notice],
      ["Index", describeIndex(index)],
    ]),
    section("Agents", status.agents.flatMap(agentLines)),
    // The config says `api` by default, which means nothing until the user has chosen an endpoint.
    provider.consent ? providerLines(provider) : [],
    section("Skill folders", [
      ...folderLines(status.folders),
      ...(index.fresh ? [] : ["  and agents' own folders, which `skrt dir list` shows"]),
    ]),
    section("Ignored folder names", [`  ${status.ignoreDirNames.join(", ")}`]),
    section("Pinned", pinLines(status.pinned)),
    section(
      "Weights",
      Object.entries(weights).map(([name, weight]) => `  ${oneLine(name)}: ${weight > 0 ? "+" : ""}${weight}`),
    ),
    section("Sources", sourceLines(status.sources)),
    labelled([
      ["Version", `skrt ${status.version} (Skill Router)`],
      ["Config", `${config.path}${config.exists ? "" : " (none yet: the defaults apply)"}`],
      ["Cache", index.path],
      ["top_n", status.topN],
      ["min_score", status.minScore],
    ]),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}

/** Formats aligned lines of `Label: value`. A row with no value is left out. */
function labelled(rows: [label: string, value: string | number | false | undefined][]): string[] {
  return rows.flatMap(([label, value]) =>
    value === undefined || value === false ? [] : `${(label && `${label}:`).padEnd(13)}${value}`,
  );
}

export function folderLines(folders: readonly Folder[]): string[] {
  return folders.map(({ path, label, exists, origin }) => {
    if (origin === "removed") return `  - ${label}  (removed)`;
    const note = origin === "agent" ? "  (an agent's folder)" : "";
    return `  ${exists ? "✓" : "✗"} ${label}${label === path || note ? "" : ` → ${path}`}${note}`;
  });
}

export function pinLines(pinned: readonly string[]): string[] {
  return pinned.map((name) => `  📌 ${oneLine(name)}`);
}

export function sourceLines(sources: readonly Source[]): string[] {
  return sources.flatMap(({ name, path, install, reindex, disabled }) => [
    `  ${name} (${disabled ? "disabled" : "enabled"})`,
    `    path: ${path}`,
    ...install.map((command) => `    install: ${command}`),
    ...(reindex ? ["    reindex: true"] : []),
  ]);
}

export function providerLines({ provider, mode, active, reason, api, fusion }: ProviderStatus): string[] {
  const head = labelled([
    ["Queries", active ? "go to the endpoint" : `stay on this machine${reason ? `. ${reason}` : ""}`],
    ["Provider", provider],
    ["Mode", mode],
  ]);
  if (!api || provider === "local") return head;
  const round = (weight: number) => Number(weight.toFixed(2));
  const weights = `keywords ${round(fusion.keywordWeight)}, AI ${round(fusion.aiWeight)}`;
  return [
    ...head,
    ...labelled([
      ["Endpoint", api.endpoint],
      ["Model", api.model],
      ["Translation", api.translationModel ?? "off"],
      ["Key", `${api.keyName} ${api.key ? `= ${api.key.masked} (${api.key.origin})` : "is not set"}`],
      ["Fusion", `${weights}, timeout ${fusion.timeoutMs} ms`],
    ]),
  ];
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [`${title}:`, ...lines] : [`${title}: none`];
}

function describeIndex({ skills, writtenAt, fresh }: Status["index"]): string {
  if (writtenAt === null) return "not built yet for this folder; the first query builds it";
  const built = `${count(skills ?? 0, "skill")}, built ${localTime(writtenAt)}`;
  return fresh ? built : `${built}; the next query refreshes it`;
}

function describeModel({ model, runtime }: Status["model"]): string {
  if (!runtime) return `${model}${model === "off" ? "" : " (not running)"}: keywords answer alone`;
  return `${model}, on the ${runtime === "wasm" ? "WebAssembly (WASM)" : "native"} ONNX runtime`;
}

function agentLines({ title, connected, bestEffort, lastRun, parked, drift }: Status["agents"][number]): string[] {
  const facts = [
    connected ? `hook connected${bestEffort ? " (best effort)" : ""}` : "not connected",
    ...(connected ? [lastRun === null ? "has not run yet" : `last ran ${localTime(lastRun)}`] : []),
    ...(parked > 0 ? [`${parked} parked`] : []),
  ];
  return [
    `  ${title}: ${facts.join(", ")}`,
    ...drift.map(({ message, command }) => `    ! ${message}${command ? ` To fix it: ${command}` : ""}`),
  ];
}

/** Returns a time such as "2027-01-02 17:30:55". A locale's format would first load locale data, which is slow. */
function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * MINUTE_MS);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}
