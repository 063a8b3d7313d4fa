import type { Host } from "../../base/host";
import { count } from "../../base/text";
import { readSettings } from "../../library/settings";
import { type SourceUpdate, updateSources } from "../../library/sources";
import { parseFlags } from "../command";
import { print, warn } from "../terminal";

export const usage = `Usage: skrt update [--dry-run] [--name NAME] [--reindex]

Pulls each managed source, and runs its install commands if it moved. Exits 1 if any source failed.

  --dry-run    Show what would run. Touches neither the network nor any file
  --name NAME  Only this source
  --reindex    Rebuild the index afterwards`;

const COMMITS_SHOWN = 10;

export async function run(args: string[], host: Host): Promise<number> {
  const options = { "dry-run": { type: "boolean" }, name: { type: "string" }, reindex: { type: "boolean" } } as const;
  const { flags } = parseFlags(args, options, 0);
  readSettings(host).warnings.forEach(warn);
  const { sources, reindex } = await updateSources(host, {
    name: flags.name,
    dryRun: flags["dry-run"],
    reindex: flags.reindex,
    onStart: print,
    onDone(update) {
      for (const line of describe(update)) print(`  ${line}`);
      if (update.error) warn(`  ${update.name}: ${update.error.replaceAll("\n", "\n    ")}`);
    },
  });
  print(sources.length > 0 ? `\n${summary(sources)}` : "No sources. Add one with `skrt source add NAME PATH`.");
  if (reindex) await (await import("./index")).run([], host);
  return sources.some(({ outcome }) => outcome === "failed") ? 1 : 0;
}

function describe({ outcome, path, from, to, commands, skills, pending }: SourceUpdate): string[] {
  if (outcome === "disabled") return ["skipped: disabled"];
  if (pending) {
    const { commits, complete } = pending;
    const condition = pending.install ? ", as it did not finish last time" : " if commits arrive";
    return [
      `${path} at ${short(from)}`,
      "would run: git pull --ff-only",
      ...commits.slice(0, COMMITS_SHOWN).map((commit) => `pending: ${commit}`),
      ...(commits.length > COMMITS_SHOWN ? [`and ${commits.length - COMMITS_SHOWN} more commits`] : []),
      ...(complete ? [] : ["the remote was not asked: commits since the last fetch are not shown"]),
      ...commands.map((command) => `would run${condition}: ${command}`),
    ];
  }
  return [
    ...(to && to !== from ? [`${short(from)} → ${short(to)}`] : []),
    ...(outcome === "current" ? [`up to date at ${short(from)}`] : []),
    ...(commands.length > 0 ? [`ran ${count(commands.length, "install command")}`] : []),
    ...Object.entries(skills).flatMap(([how, names]) => (names.length > 0 ? `${how}: ${names.join(", ")}` : [])),
    ...(outcome === "failed" ? ["failed"] : []),
  ];
}

function summary(sources: readonly SourceUpdate[]): string {
  const headings = {
    preview: "to pull (dry run: nothing was changed)",
    updated: "updated",
    installed: "installed again",
    current: "up to date",
    disabled: "skipped",
    failed: "failed",
  };
  const counts = Object.entries(headings).flatMap(([outcome, heading]) => {
    const { length } = sources.filter((source) => source.outcome === outcome);
    return length > 0 ? `${length} ${heading}` : [];
  });
  return `Sources: ${counts.join(", ")}.`;
}

function short(revision = ""): string {
  return revision.slice(0, 12);
}
