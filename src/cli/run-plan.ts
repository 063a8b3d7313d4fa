import type { Host } from "../base/host";
import { printableJson } from "../base/text";
import { agentIdsOf } from "../library/display";
import {
  applyPlan,
  canBeUndone,
  changesNothing,
  describePlan,
  makePlan,
  needsIndex,
  type Plan,
  type PlanRequest,
} from "../library/parking";
import { confirm } from "./ask";
import { withSmallHeap } from "./heap";
import { print, showProgress, terminalColumns, warn } from "./terminal";

export const PLAN_FLAGS = {
  yes: { type: "boolean", short: "y" },
  "dry-run": { type: "boolean" },
  json: { type: "boolean" },
} as const;

export const AGENT_FLAG = { agent: { type: "string", multiple: true } } as const;

export const PROJECT_FLAG = { project: { type: "boolean" } } as const;

export const PROJECT_USAGE = "  --project      For this project alone, through its .skrt.json";

export const PLAN_USAGE = `  -y, --yes      Apply the plan without asking
  --dry-run      Only show the plan
  --json         Print the plan as JSON`;

export const AGENT_USAGE = "  --agent ID     This agent only; may repeat. By default, the agents found";

interface PlanFlags {
  yes?: boolean;
  "dry-run"?: boolean;
  json?: boolean;
}

/** What is left to do once a plan has been dealt with. It does not hold the plan, which may be large. */
interface Ending {
  needsIndex: boolean;
  output?: string;
  code: number;
}

/** Shows the plan, asks, and applies it. Exits 1 if there was no terminal to ask on, or an agent was left out. */
export function runPlan(host: Host, request: PlanRequest, flags: PlanFlags): Promise<number> {
  return withSmallHeap(host, async () => {
    const ending = await showAndApply(host, request, flags);
    if (ending.needsIndex) await finishIndex(host);
    if (ending.output) print(ending.output);
    return ending.code;
  });
}

async function showAndApply(host: Host, request: PlanRequest, flags: PlanFlags): Promise<Ending> {
  const plan = await makePlan(host, request);
  const proposes = !changesNothing(plan) && !flags["dry-run"];
  const asks = proposes && !flags.yes && process.stdin.isTTY;
  // The failures go to stderr instead, and come before the question, since they may change the answer.
  const notes = plan.notes.filter(({ text }) => !plan.failures.includes(text));
  const preview = () => describePlan(host, { ...plan, notes }, { columns: terminalColumns() });
  if (!flags.json) print(preview());
  else if (asks) warn(preview());
  for (const failure of plan.failures) warn(`skrt: ${failure}`);
  const applied = proposes && (asks ? await confirm("\nApply this plan?") : flags.yes === true);
  if (applied && (await applyPlan(host, plan)) === "outdated") {
    warn("\nA setting has changed since this plan was made, so nothing was changed. Here is the plan again.\n");
    return showAndApply(host, request, flags);
  }
  if (proposes && !applied)
    warn(
      asks
        ? "Nothing was changed."
        : "\nNothing was changed: there is no terminal to ask on. Add --yes to apply the plan.",
    );
  const done = applied ? `\n${closing(plan)}` : undefined;
  return {
    needsIndex: needsIndex(plan) && (applied || (flags.yes === true && !flags["dry-run"])),
    output: flags.json ? printableJson({ applied, ...planJson(plan) }, 2) : done,
    code: plan.failures.length > 0 || (proposes && !applied && !asks) ? 1 : 0,
  };
}

function closing(plan: Plan): string {
  const [done, undone] = plan.failures.length > 0 ? ["Done in part.", "Undone in part."] : ["Done.", "Undone."];
  if (plan.undoes) return undone;
  return canBeUndone(plan) ? `${done} skrt undo takes it back.` : done;
}

async function finishIndex(host: Host): Promise<void> {
  const { buildIndex } = await import("../library/indexing");
  for (const notice of (await buildIndex(host, { onProgress: showProgress })).notices) warn(`skrt: ${notice}`);
}

function planJson({ action, title, steps, copy, deletes, effects, notes, failures }: Plan) {
  const wishes = steps.filter(({ patch }) => patch.kind === "wish");
  return {
    action,
    title,
    steps: steps
      .filter((step) => !wishes.includes(step))
      .map(({ op, patch, changes }) => ({
        op,
        kind: patch.kind,
        agents: agentIdsOf(patch),
        name: "name" in patch ? patch.name : null,
        changes,
      })),
    setup: wishes.map(({ op, changes }) => ({ op, changes })),
    runtime: copy ?? null,
    deletes,
    effects: effects.map((effect) => ({
      agent: effect.agent,
      tokens_before: effect.tokensBefore,
      tokens_after: effect.tokensAfter,
      descriptions_won_back: effect.descriptionsWonBack,
      estimated: effect.estimated,
    })),
    notes: notes.map(({ text, hint }) => (hint ? `${text} ${hint}` : text)),
    failures,
  };
}
