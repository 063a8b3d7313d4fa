import { agentById } from "../agents";
import { type Change, runsLauncher } from "../store/change";
import { type Host, shortPath } from "../store/host";
import { agentsOf, type Claim, changesNothing, type Effect, isParking, nameOf, type Plan, type Step } from "./plan";
import { runtimePath } from "./runtime-check";

const WIDTH = 100;
/** Of like changes to one file. The skills are all named above them, and `--json` has every key. */
const CHANGES_SHOWN = 6;

/** The preview, as plain text. It holds skills' names, which are untrusted. */
export function describePlan(host: Host, plan: Plan): string {
  if (changesNothing(plan)) return [...plan.notes, "Nothing to change."].join("\n");
  const runtime = {
    install: `${shortPath(host, runtimePath(host))}: copy skrt and its models here, so that hooks outlive an update`,
    remove: `${shortPath(host, runtimePath(host))}: remove this copy of skrt, with its launcher`,
  };
  const sections = [
    [plan.title],
    skillLines(plan.steps),
    [...fileLines(host, plan.steps), ...(plan.runtime ? [runtime[plan.runtime]] : [])],
    plan.effects.map(effectLine),
    plan.notes,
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
  const count = (noun: string, plugins: boolean) => {
    const { size } = new Set(
      main.flatMap(({ claim }) => (isAboutSkills(claim) && (claim.kind === "plugin") === plugins ? nameOf(claim) : [])),
    );
    return size === 0 ? [] : `${size} ${noun}${size === 1 ? "" : "s"}`;
  };
  const what = [count("skill", false), count("plugin", true)].flat().join(" and ");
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
  return [...new Set(agents)]
    .map((id) => agentById(id).title)
    .join(", ")
    .replace(/, (?=[^,]*$)/, " and ");
}

const VERBS = {
  parked: ["Park in", "Unpark in"],
  disabled: ["Disable in", "Enable in"],
  plugin: ["Park the plugin in", "Unpark the plugin in"],
  shelved: ["Move to the shelf, from", "Move back, for"],
  handed: ["Keep routing in", "Stop routing in"],
};

function skillLines(steps: readonly Step[]): string[] {
  const replaced = new Set(
    steps.flatMap(({ op, claim }) => (op === "add" && "status" in claim ? `${claim.agent} ${claim.path}` : [])),
  );
  const groups = new Map<string, string[]>();
  for (const { op, claim, changes } of steps) {
    if (!isAboutSkills(claim) || (op === "remove" && "status" in claim && replaced.has(`${claim.agent} ${claim.path}`)))
      continue;
    const forgets = op === "remove" && changes.length === 0 && claim.kind !== "handed";
    const verb = forgets ? "Forget, as changed since in" : VERBS[claim.kind][op === "add" ? 0 : 1];
    append(groups, `${verb} ${titles(agentsOf(claim))}:`, nameOf(claim));
  }
  return [...groups].flatMap(([heading, names]) => [heading, ...wrapped(names)]);
}

function fileLines(host: Host, steps: readonly Step[]): string[] {
  const files = new Map<string, Map<string, string[]>>();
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
      } else {
        const groups = files.get(change.file) ?? new Map<string, string[]>();
        files.set(change.file, groups);
        append(groups, `${op} ${change.at[0]}`, settingLine(op, change));
      }
    }
  }
  const settings = [...files].flatMap(([file, groups]) => [
    `${shortPath(host, file)}:`,
    ...[...groups.values()].flatMap(firstFew),
  ]);
  return [...settings, ...lines];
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
  const number = (value: number) => Math.abs(value).toLocaleString("en");
  const saved = tokensBefore - tokensAfter;
  const difference = saved === 0 ? "no change" : `${number(saved)} ${saved > 0 ? "fewer" : "more"} a turn`;
  const descriptions = `${number(won)} description${Math.abs(won) === 1 ? "" : "s"} ${won < 0 ? "lost" : "won back"}`;
  return `${title}: ${number(tokensBefore)} tokens before, ${number(tokensAfter)} after (${difference}${estimated ? ", an estimate" : ""}); ${descriptions}.`;
}

function firstFew(lines: readonly string[]): string[] {
  if (lines.length <= CHANGES_SHOWN + 1) return [...lines];
  return [...lines.slice(0, CHANGES_SHOWN), `    and ${lines.length - CHANGES_SHOWN} more like these`];
}

function wrapped(names: readonly string[]): string[] {
  const lines: string[] = [];
  for (const [at, name] of names.entries()) {
    const word = at < names.length - 1 ? `${name},` : name;
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < WIDTH) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(`  ${word}`);
  }
  return lines;
}

/** A name with a line break in it could pass for another line of the plan. */
function singleLine(line: string): string {
  return line.replace(/[\r\n\u2028\u2029]+/g, " ");
}

function append(groups: Map<string, string[]>, key: string, item: string): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}
