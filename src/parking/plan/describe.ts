import { agentById } from "../../agents";
import { groupBy } from "../../base/collections";
import { type Host, shortPath } from "../../base/host";
import { andList, count, figure } from "../../base/text";
import { type Change, runsLauncher } from "../../edits/change";
import { copyPath } from "../install/manifest";
import { agentsOf, type Claim, changesNothing, type Effect, isParking, nameOf, type Plan, type Step } from "./plan";

const NAMES_WIDTH = 100;
/** Of like changes to one file. The skills are all named above them, and `--json` has every key. */
const CHANGES_SHOWN = 6;

/** The preview, as plain text. It holds skills' names, which are untrusted. Sentences wrap only at `columns`. */
export function describePlan(host: Host, plan: Plan, columns = Number.POSITIVE_INFINITY): string {
  const sentences = (texts: string[]) => texts.flatMap((text) => wrapped(singleLine(text).split(" "), columns, ""));
  if (changesNothing(plan)) return sentences([...plan.notes, "Nothing to change."]).join("\n");
  const runtime = {
    install: `${shortPath(host, copyPath(host))}: copy skrt and its models here, so that hooks outlive an update`,
    remove: `${shortPath(host, copyPath(host))}: remove this copy of skrt, with its launcher`,
  };
  const sections = [
    sentences([plan.title]),
    skillLines(plan.steps, Math.min(columns, NAMES_WIDTH)),
    [...fileLines(host, plan.steps), ...(plan.runtime ? [runtime[plan.runtime]] : [])],
    sentences(plan.effects.map(effectLine)),
    sentences(plan.notes),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(singleLine).join("\n"))
    .join("\n\n");
}

export function titleOf(action: Plan["action"], steps: readonly Step[]): string {
  if (action === "install-command") return "Install the skrt command";
  const agents = titles(steps.flatMap(({ claim }) => agentsOf(claim)));
  if (!agents) return "Update the copy of skrt that hooks run";
  const main = steps.filter(({ op, claim }) => op === (action === "unpark" ? "remove" : "add") && isAboutSkills(claim));
  const counted = (noun: string, plugins: boolean) => {
    const { size } = new Set(
      main.flatMap(({ claim }) => (isAboutSkills(claim) && (claim.kind === "plugin") === plugins ? nameOf(claim) : [])),
    );
    return size === 0 ? [] : count(size, noun);
  };
  const what = [counted("skill", false), counted("plugin", true)].flat().join(" and ");
  if (action === "disconnect")
    return `Disconnect ${titles(steps.flatMap(({ claim }) => (claim.kind === "hook" ? claim.agent : [])))}`;
  if (action === "connect" || action === "repair" || !what)
    return `${steps.some(({ claim, mends }) => claim.kind === "hook" && !mends) ? "Connect" : "Repair"} ${agents}`;
  return `${{ park: "Park", unpark: "Unpark", disable: "Disable", undo: "Undo" }[action]} ${what} in ${agents}`;
}

function isAboutSkills(claim: Claim): claim is Parameters<typeof nameOf>[0] {
  return claim.kind === "disabled" || isParking(claim);
}

function titles(agents: readonly string[]): string {
  return andList([...new Set(agents)].map((id) => agentById(id).title));
}

const VERBS = {
  parked: { add: "Park in", remove: "Unpark in" },
  disabled: { add: "Disable in", remove: "Enable in" },
  plugin: { add: "Park the plugin in", remove: "Unpark the plugin in" },
  shelved: { add: "Move to the shelf, from", remove: "Move back, for" },
  handed: { add: "Keep routing in", remove: "Stop routing in" },
};

function skillLines(steps: readonly Step[], width: number): string[] {
  const replaced = new Set(
    steps.flatMap(({ op, claim }) => (op === "add" && "status" in claim ? `${claim.agent} ${claim.path}` : [])),
  );
  const listed = steps.flatMap(({ op, claim, changes }) => {
    if (!isAboutSkills(claim) || (op === "remove" && "status" in claim && replaced.has(`${claim.agent} ${claim.path}`)))
      return [];
    const forgets = op === "remove" && changes.length === 0 && claim.kind !== "handed";
    const verb = forgets ? "Forget, as changed since in" : VERBS[claim.kind][op];
    return { verb, agents: agentsOf(claim), name: nameOf(claim) };
  });
  // Each skill is named once, under all the agents in which the same happens to it.
  const alike = groupBy(listed, ({ verb, name }) => [`${verb} ${name}`]);
  const agentsFor = (key: string) => titles(alike.get(key)?.flatMap(({ agents }) => agents) ?? []);
  const groups = groupBy(listed, ({ verb, name }) => [`${verb} ${agentsFor(`${verb} ${name}`)}:`]);
  return [...groups].flatMap(([heading, items]) => {
    const names = [...new Set(items.map(({ name }) => name))];
    const words = names.map((name, at) => (at < names.length - 1 ? `${name},` : name));
    return [heading, ...wrapped(words, width, "  ")];
  });
}

function fileLines(host: Host, steps: readonly Step[]): string[] {
  const settings: { file: string; kind: string; line: string }[] = [];
  const lines: string[] = [];
  for (const { op, claim, changes } of steps) {
    for (const change of changes) {
      if (change.kind === "move") {
        const [from, to] = (op === "add" ? [change.from, change.to] : [change.to, change.from]).map((path) =>
          shortPath(host, path),
        );
        lines.push(`${from}: move the ${change.link ? "link" : "folder"} to ${to}`);
      } else if (change.kind === "file") {
        const what = claim.kind === "router" ? "router skill" : claim.kind;
        lines.push(`${shortPath(host, change.file)}: ${op === "add" ? "write" : "remove"} the ${what}`);
      } else settings.push({ file: change.file, kind: `${op} ${change.at[0]}`, line: settingLine(op, change) });
    }
  }
  const byFile = [...groupBy(settings, ({ file }) => [file])].flatMap(([file, own]) => [
    `${shortPath(host, file)}:`,
    ...[...groupBy(own, ({ kind }) => [kind]).values()].flatMap((alike) => firstFew(alike.map(({ line }) => line))),
  ]);
  return [...byFile, ...lines];
}

function settingLine(op: Step["op"], change: Extract<Change, { at: string[] }>): string {
  const key = change.at.join(".");
  const written = JSON.stringify(change.value);
  const value = runsLauncher(written) ? "the skrt hook" : written;
  if (change.kind === "item") return `  ${op === "add" ? "+" : "-"} ${key}: ${value}`;
  if (change.earlier === undefined) return `  ${op === "add" ? "+" : "-"} ${key} = ${value}`;
  return op === "add"
    ? `  ~ ${key} = ${value} (was ${change.earlier})`
    : `  ~ ${key} = ${change.earlier} (was ${value})`;
}

function effectLine({ title, tokensBefore, tokensAfter, descriptionsWonBack: won, estimated }: Effect): string {
  const saved = tokensBefore - tokensAfter;
  const difference = saved === 0 ? "no change" : `${figure(Math.abs(saved))} ${saved > 0 ? "fewer" : "more"} a turn`;
  const descriptions = `${count(Math.abs(won), "description")} ${won < 0 ? "lost" : "won back"}`;
  return `${title}: ${figure(tokensBefore)} tokens before, ${figure(tokensAfter)} after (${difference}${estimated ? ", an estimate" : ""}); ${descriptions}.`;
}

function firstFew(lines: readonly string[]): string[] {
  if (lines.length <= CHANGES_SHOWN + 1) return [...lines];
  return [...lines.slice(0, CHANGES_SHOWN), `    and ${lines.length - CHANGES_SHOWN} more like these`];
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
