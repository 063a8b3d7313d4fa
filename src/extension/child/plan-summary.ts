import { groupBy } from "../../base/collections";
import { type Host, shortPath } from "../../base/host";
import { andList, count, figure, someOf } from "../../base/text";
import { agentsOf, isParking, nameOf, type Plan, type Step } from "../../library/display";
import { shortLine } from "../plain-text";

const MAX_NAMES = 6;
const MAX_NOTES = 5;

/** A plan that is too long for a dialog: what it wins, then each kind of thing that it does. */
export function summarise(host: Host, plan: Plan): string {
  const files = plan.steps.flatMap(({ changes }) =>
    changes.map((change) => ("file" in change ? change.file : change.from)),
  );
  const paths = [...new Set(files)].map((path) => shortPath(host, path));
  const paragraphs = [
    effectLines(plan),
    [...skillLines(plan.steps), ...hookLines(plan)],
    paths.length > 0 ? [`Changes ${someOf(paths, MAX_NAMES)}.`] : [],
    noteLines(plan.notes),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => shortLine(line, 400)).join("\n"))
    .join("\n\n");
}

function effectLines({ effects }: Plan): string[] {
  return effects.map(({ title, tokensBefore, tokensAfter, descriptionsWonBack: won, estimated }) => {
    const descriptions = won === 0 ? "" : `, ${count(Math.abs(won), "description")} ${won < 0 ? "lost" : "won back"}`;
    return `${title}: ${estimated ? "about " : ""}${figure(tokensBefore)} → ${figure(tokensAfter)} tokens a turn${descriptions}.`;
  });
}

function skillLines(steps: readonly Step[]): string[] {
  const named = steps.flatMap(({ op, claim }) => {
    if (claim.kind === "disabled") return { op, name: claim.name, verb: op === "add" ? "Disables" : "Enables" };
    return isParking(claim) ? { op, name: nameOf(claim), verb: op === "add" ? "Parks" : "Unparks" } : [];
  });
  // One switch can replace another, as when a parked skill's name is hidden.
  const added = new Set(named.filter(({ op }) => op === "add").map(({ name }) => name));
  const kept = named.filter(({ op, name }) => op === "add" || !added.has(name));
  return [...groupBy(kept, ({ verb }) => [verb])].map(
    ([verb, items]) => `${verb} ${someOf([...new Set(items.map(({ name }) => name))], MAX_NAMES)}.`,
  );
}

function hookLines({ steps, effects, runtime }: Plan): string[] {
  const hooks = steps.filter(({ claim }) => claim.kind === "hook");
  const lines = [...groupBy(hooks, ({ op }) => [op === "add" ? "Installs" : "Removes"])].map(([verb, alike]) => {
    const ids = alike.flatMap(({ claim }) => agentsOf(claim));
    const titles = effects.filter(({ agent }) => ids.includes(agent)).map(({ title }) => title);
    return `${verb} the prompt hook of ${andList(titles)}.`;
  });
  if (runtime) lines.push(`${runtime === "install" ? "Makes" : "Removes"} the copy of skrt in ~/.skrt that hooks run.`);
  return lines;
}

function noteLines(notes: readonly string[]): string[] {
  const rest = notes.length - MAX_NOTES;
  return rest > 1 ? [...notes.slice(0, MAX_NOTES), `And ${count(rest, "more note")}.`] : [...notes];
}
