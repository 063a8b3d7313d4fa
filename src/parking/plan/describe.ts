import { agentById } from "../../agents";
import { groupBy } from "../../base/collections";
import { type Host, shortPath } from "../../base/host";
import { andList, count, formatNumber, truncatedList } from "../../base/text";
import { type Change, runsLauncher } from "../../edits/change";
import { agentIdsOf, type Patch } from "../../setup/patch";
import { copyPath } from "../install/manifest";
import { changesNothing, type Effect, type Plan, type Step } from "./plan";

const NAMES_WIDTH = 100;
/** How many like changes to one file are shown. The skills are all named above them, and `--json` has every key. */
const CHANGES_SHOWN = 6;
/** How many names, files or notes a summary gives of each kind. */
const SUMMARY_ITEMS = 6;

/**
 * Returns the whole preview, as plain text. It holds skills' names, which are untrusted. Sentences wrap only at
 * `columns`, and only a terminal wants the `hints` that name commands and flags.
 */
export function describePlan(
  host: Host,
  plan: Plan,
  { columns = Number.POSITIVE_INFINITY, hints = true } = {},
): string {
  const sentences = (texts: string[]) => texts.flatMap((text) => wrapped(singleLine(text).split(" "), columns, ""));
  const notes = plan.notes.map(({ text, hint }) => (hints && hint ? `${text} ${hint}` : text));
  if (changesNothing(plan)) return sentences([...notes, "Nothing to change."]).join("\n");
  const names = [...skillsByHeading(plan.steps)].flatMap(([heading, list]) => {
    const words = list.map((name, at) => (at < list.length - 1 ? `${name},` : name));
    return [heading, ...wrapped(words, Math.min(columns, NAMES_WIDTH), "  ")];
  });
  return paragraphs([
    sentences([plan.title]),
    names,
    [...fileLines(host, plan.steps), ...cleanupLines(host, plan)],
    sentences(plan.effects.map(effectLine)),
    sentences(notes),
  ]);
}

/**
 * Words the preview in the same way, cut to fit a dialog: what the plan saves, and then each kind of thing that it
 * does.
 */
export function summarisePlan(host: Host, plan: Plan): string {
  const changes = plan.steps.flatMap(({ changes }) => changes.filter((change) => change.kind !== "move"));
  const files = [...new Set(changes.map(({ file }) => shortPath(host, file)))];
  const hooks = plan.steps.filter(({ patch, changes }) => patch.kind === "hook" && changes.length > 0);
  const notes = plan.notes.map(({ text }) => text);
  const moreNotes = notes.length - SUMMARY_ITEMS;
  return paragraphs([
    plan.effects.map(effectLine),
    [
      ...[...skillsByHeading(plan.steps)].map(
        ([heading, names]) => `${heading} ${truncatedList(names, SUMMARY_ITEMS)}.`,
      ),
      ...[...groupBy(hooks, ({ op }) => [op === "add" ? "Install" : "Remove"])].map(
        ([verb, steps]) => `${verb} the prompt hook of ${titles(steps.map(({ patch }) => patch))}.`,
      ),
    ],
    [
      ...(files.length > 0 ? [`This changes ${truncatedList(files, SUMMARY_ITEMS)}.`] : []),
      ...cleanupLines(host, plan),
    ],
    moreNotes > 1 ? [...notes.slice(0, SUMMARY_ITEMS), `And ${count(moreNotes, "more note")}.`] : notes,
  ]);
}

export function titleOf(action: Plan["action"], steps: readonly Step[]): string {
  if (action === "install-command") return "Install the skrt command";
  const patches = steps.filter(({ permanent }) => !permanent).map(({ patch }) => patch);
  const agents = titles(patches);
  if (!agents) return steps.length > 0 ? "Save the set-up to its file" : "Update the copy of skrt that hooks run";
  const onlyRepairs = steps.every(({ repairs, permanent }) => repairs || permanent);
  if (action === "apply") return onlyRepairs ? `Repair ${agents}` : `Apply the set-up to ${agents}`;
  if (action === "disconnect") return `Disconnect ${agents}`;
  const connects = steps.some(({ op, patch, repairs }) => op === "add" && patch.kind === "hook" && !repairs);
  if (action === "connect") return `${connects ? "Connect" : "Repair"} ${agents}`;
  const main = namedSteps(steps).filter(
    ({ op, patch }) => (op === "remove" || patch.kind.startsWith("unparked")) === (action === "unpark"),
  );
  const counted = (noun: string, isPlugin: boolean) => {
    const { size } = new Set(
      main.filter(({ patch }) => "unlisted" in patch === isPlugin).map(({ patch }) => patch.name),
    );
    return size === 0 ? [] : count(size, noun);
  };
  const what = [counted("skill", false), counted("plugin", true)].flat().join(" and ");
  if (!what && patches.some(({ kind }) => kind === "budget"))
    return `${action === "unpark" ? "Lift the limit on" : "Limit"} the listing of ${agents}`;
  if (!what) return connects ? `Connect ${agents}` : `Change the set-up of ${agents}`;
  const moves = main.every(({ op, patch }) => op === "add" && patch.kind === "shelved");
  if (moves) return `Move ${what} to the shelf, from ${titles(main.map(({ patch }) => patch))}`;
  const where = main.every(({ patch }) => patch.fromProjectFile) ? ", for this project" : "";
  const verb = { park: "Park", unpark: "Unpark", disable: "Disable", undo: "Undo" }[action];
  return `${verb} ${what} in ${titles(main.map(({ patch }) => patch))}${where}`;
}

const HEADINGS = {
  parked: { add: "Park in", remove: "Unpark in" },
  disabled: { add: "Disable in", remove: "Enable in" },
  unparked: { add: "Unpark in", remove: "Stop unparking in" },
  plugin: { add: "Park the plugin in", remove: "Unpark the plugin in" },
  "unparked-plugin": { add: "Unpark the plugin in", remove: "Stop unparking the plugin in" },
  shelved: { add: "Move to the shelf, from", remove: "Move back from the shelf, for" },
  managed: { add: "Keep routing in", remove: "Stop routing in" },
};

/** Returns the steps about a skill or a plugin, without the removal of a switch that another one replaces. */
function namedSteps(steps: readonly Step[]): (Step & { patch: Extract<Patch, { name: string }> })[] {
  const named = steps.flatMap((step) => ("name" in step.patch ? { ...step, patch: step.patch } : []));
  const subject = ({ patch }: (typeof named)[number]) => `${patch.agents} ${patch.name} ${patch.project}`;
  const added = new Set(named.filter(({ op }) => op === "add").map(subject));
  return named.filter((step) => step.op === "add" || !added.has(subject(step)));
}

/** Each skill is named once, under all the agents in which the same happens to it. */
function skillsByHeading(steps: readonly Step[]): Map<string, string[]> {
  const items = namedSteps(steps).map(({ op, patch, changes }) => {
    const isIdle = changes.length === 0 && patch.kind !== "managed";
    const idleVerb =
      op === "remove" ? "Already changed back in" : patch.kind === "disabled" ? "" : "Take over, as already set in";
    const verb = (isIdle && idleVerb) || HEADINGS[patch.kind][op];
    return { patch, wording: [verb, patch.fromProjectFile ? ", for one project:" : ":"] };
  });
  const alike = groupBy(items, ({ wording, patch }) => [`${wording} ${patch.name}`]);
  const groups = groupBy([...alike.values()], (same) => {
    const [verb, ending] = same[0]?.wording ?? [];
    return [`${verb} ${titles(same.map(({ patch }) => patch))}${ending}`];
  });
  return new Map([...groups].map(([heading, list]) => [heading, list.map((same) => same[0]?.patch.name ?? "")]));
}

function titles(patches: readonly Patch[]): string {
  return andList([...new Set(patches.flatMap(agentIdsOf))].map((id) => agentById(id).title));
}

function fileLines(host: Host, steps: readonly Step[]): string[] {
  const settings: { file: string; kind: string; line: string }[] = [];
  const lines = new Set<string>();
  for (const { op, patch, changes } of steps) {
    for (const change of changes) {
      if (change.kind === "move") {
        const [from, to] = (op === "add" ? [change.from, change.to] : [change.to, change.from]).map((path) =>
          shortPath(host, path),
        );
        lines.add(`${from}: move the ${change.link ? "link" : "folder"} to ${to}`);
      } else if (change.kind === "file") {
        const what = patch.kind === "router" ? "router skill" : patch.kind;
        const verb = change.earlier !== undefined ? "rewrite" : op === "add" ? "write" : "remove";
        lines.add(`${shortPath(host, change.file)}: ${verb} the ${what}`);
      } else if (patch.kind === "wish") lines.add(`${shortPath(host, change.file)}: record this in the set-up`);
      else settings.push({ file: change.file, kind: `${op} ${change.at[0]}`, line: settingLine(op, change) });
    }
  }
  const byFile = [...groupBy(settings, ({ file }) => [file])].flatMap(([file, own]) => [
    `${shortPath(host, file)}:`,
    ...[...groupBy(own, ({ kind }) => [kind]).values()].flatMap((alike) => firstFew(alike.map(({ line }) => line))),
  ]);
  return [...byFile, ...lines];
}

function cleanupLines(host: Host, { copy, deletes }: Plan): string[] {
  const copyLines = {
    install: "copy skrt and its models here, so that hooks outlive an update",
    remove: "remove this copy of skrt, with its launcher",
  };
  const folders = deletes.map((folder) => shortPath(host, folder));
  return [
    ...(deletes.length > 0 ? [`${truncatedList(folders, 3)}: delete the copies of skills that the hook made`] : []),
    ...(copy ? [`${shortPath(host, copyPath(host))}: ${copyLines[copy]}`] : []),
  ];
}

function settingLine(op: Step["op"], change: Extract<Change, { at: string[] }>): string {
  const key = change.at.join(".");
  const written = JSON.stringify(change.value);
  const value = change.at[0] === "hooks" && runsLauncher(written) ? "the skrt hook" : written;
  if (change.earlier === undefined)
    return `  ${op === "add" ? "+" : "-"} ${key}${change.kind === "item" ? ":" : " ="} ${value}`;
  if (change.kind === "item") return `  ~ ${key}: ${value}, in its ${op === "add" ? "new" : "earlier"} form`;
  return op === "add"
    ? `  ~ ${key} = ${value} (was ${change.earlier})`
    : `  ~ ${key} = ${change.earlier} (was ${value})`;
}

function effectLine({ title, tokensBefore, tokensAfter, descriptionsWonBack: won, estimated }: Effect): string {
  const saved = tokensBefore - tokensAfter;
  const difference =
    saved === 0 ? "no change" : `${formatNumber(Math.abs(saved))} ${saved > 0 ? "fewer" : "more"} a turn`;
  const descriptions = won === 0 ? "" : `; ${count(Math.abs(won), "description")} ${won < 0 ? "lost" : "won back"}`;
  return `${title}: ${formatNumber(tokensBefore)} tokens before, ${formatNumber(tokensAfter)} after (${difference}${estimated ? ", an estimate" : ""})${descriptions}.`;
}

function firstFew(lines: readonly string[]): string[] {
  if (lines.length <= CHANGES_SHOWN + 1) return [...lines];
  return [...lines.slice(0, CHANGES_SHOWN), `    and ${lines.length - CHANGES_SHOWN} more like these`];
}

function paragraphs(sections: readonly string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(singleLine).join("\n"))
    .join("\n\n");
}

/** Lines after the first are always indented, so that each sentence or list stands out. */
function wrapped(words: readonly string[], width: number, lead: string): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push((last === undefined ? lead : "  ") + word);
  }
  return lines;
}

/** A name with a line break in it could pass for another line of the plan. */
function singleLine(line: string): string {
  return line.replace(/[\r\n\u2028\u2029]+/g, " ");
}
