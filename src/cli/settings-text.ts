import { oneLine } from "../base/text";
import type { Folder } from "../library/folders";
import type { ProviderStatus } from "../library/provider";
import type { Source } from "../library/settings";

/** Lines of `Label:  value`, aligned. A row with no value is left out. */
export function labelled(rows: [label: string, value: string | number | false | undefined][]): string[] {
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
    ["Provider", provider],
    ["Mode", mode],
    ["Queries", active ? "go to the endpoint" : `stay on this machine${reason ? `. ${reason}` : ""}`],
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
