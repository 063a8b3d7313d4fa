import type { Host } from "../../base/host";
import { count } from "../../base/text";
import { readStatus, type Status } from "../../library/status";
import { parseFlags } from "../command";
import { folderLines, labelled, pinLines, providerLines, sourceLines } from "../settings-text";
import { print, printJson, warn } from "../terminal";

export const usage = `Usage: skrt status [--json]

Shows the settings, the skill folders, the model, the provider and each agent's hook. It changes nothing.`;

export async function run(args: string[], host: Host): Promise<void> {
  const { flags } = parseFlags(args, { json: { type: "boolean" } }, 0);
  const status = await readStatus(host);
  status.config.warnings.forEach(warn);
  if (flags.json) return printJson(status);
  const { config, index, model, provider, weights } = status;
  const sections = [
    labelled([
      ["Version", `skrt ${status.version} (Skill Router)`],
      ["Config", `${config.path}${config.exists ? "" : " (none yet: the defaults apply)"}`],
      ["Cache", index.path],
      ["Index", describeIndex(index)],
      ["Local model", describeModel(model)],
      ["", model.notice],
      ["top_n", status.topN],
      ["min_score", status.minScore],
    ]),
    providerLines(provider.consent ? provider : { ...provider, api: undefined }),
    section("Skill folders", [
      ...folderLines(status.folders),
      ...(index.fresh ? [] : ["  and agents' own folders, which `skrt dir list` shows"]),
    ]),
    section("Ignored folder names", [`  ${status.ignoreDirNames.join(", ")}`]),
    section("Pinned", pinLines(status.pinned)),
    section(
      "Weights",
      Object.entries(weights).map(([name, weight]) => `  ${name}: ${weight > 0 ? "+" : ""}${weight}`),
    ),
    section("Sources", sourceLines(status.sources)),
    section("Agents", status.agents.flatMap(agentLines)),
  ];
  print(sections.map((lines) => lines.join("\n")).join("\n\n"));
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
    ...drift.map(({ message, command }) => `    ! ${message}${command ? ` To mend it: ${command}` : ""}`),
  ];
}

/** Swedish dates read as year-month-day. */
function localTime(time: number): string {
  return new Date(time).toLocaleString("sv");
}
