import type { Host } from "../../base/host";
import { count, formatNumber, oneLine } from "../../base/text";
import { type CheckReport, checkSkills } from "../../library/check";
import { parseFlags } from "../command";
import { formatLocation, print, printJson } from "../terminal";

export const usage = `Usage: skrt check [PATH...] [--agent ID]... [--budget] [--model NAME] [--quiet] [--json]

Explains why a skill does not load, and where. Exits 1 on errors.
Warns of descriptions that are vague, that compete with another, or whose trigger words an agent cuts off.

With no PATH, it checks the skills of this home and project for the agents found.
With paths, it checks only those files or folders, for every agent, and ignores the home folder.

  --agent ID    Check for this agent only. May repeat.
  --budget      Also fail when the skills overflow an agent's listing.
  --model NAME  The model whose window sets that budget.
  --quiet       Leave out warnings.
  --json        Print the report as JSON.`;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags, words } = parseFlags(args, {
    agent: { type: "string", multiple: true },
    budget: { type: "boolean" },
    model: { type: "string" },
    quiet: { type: "boolean" },
    json: { type: "boolean" },
  });
  const report = await checkSkills(host, {
    paths: words,
    agents: flags.agent,
    budget: flags.budget,
    model: flags.model,
  });
  const errors = report.problems.filter(({ severity }) => severity === "error");
  const warnings = report.problems.length - errors.length;
  const problems = flags.quiet ? errors : report.problems;

  if (flags.json) {
    const budgets = report.budgets.map(({ budgetTokens, ...rest }) => ({ ...rest, budget_tokens: budgetTokens }));
    // `path` is what `skrt list` calls a problem's file.
    const rows = problems.map(({ endColumn, ...rest }) => ({ ...rest, end_column: endColumn, path: rest.file }));
    printJson({ ...report, errors: errors.length, warnings, problems: rows, budgets });
  } else {
    const summary = `${count(report.skills, "skill")} checked: ${count(errors.length, "error")}, ${count(warnings, "warning")}.`;
    const sections = [problemLines(host, problems), budgetLines(report), [summary]];
    print(sections.flatMap((lines) => lines.join("\n") || []).join("\n\n"));
  }
  return errors.length > 0 ? 1 : 0;
}

function problemLines(host: Host, problems: CheckReport["problems"]): string[] {
  return problems.map((one) => oneLine(`${formatLocation(host, one)}: ${one.severity}: ${one.message} [${one.code}]`));
}

function budgetLines({ budgets }: CheckReport): string[] {
  return budgets.map(({ agent, model, tokens, budgetTokens }) =>
    oneLine(
      `${agent}: ${formatNumber(tokens)} of ${formatNumber(budgetTokens)} tokens${model ? ` (model: ${model})` : ""}`,
    ),
  );
}
