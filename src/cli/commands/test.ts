import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import { expandPath, type Host } from "../../base/host";
import { count, formatNumber, oneLine, printable, withForwardSlashes } from "../../base/text";
import { type CaseResult, type FileMessage, runTriggerTests, type TriggerReport } from "../../library/triggers";
import { parseFlags } from "../command";
import { formatLocation, pathFromHere, print, printJson, showProgress, warn } from "../terminal";

export const usage = `Usage: skrt test [PATH...] [--installed] [--json] [--junit FILE]

Runs the trigger cases of the skills under each PATH, or under this folder. Exits 1 if one fails.
Cases are a list of {"query": "…", "should_trigger": true} in any JSON file under a skill's evals folder.

This tests skrt's own router, which stands in for the agent: no agent is run, and an agent may choose otherwise.
Only the skills under PATH are ranked, with no pins, settings or history.

  --installed   Also rank your installed skills, as rivals, with your own embedder.
  --json        Print every result as JSON.
  --junit FILE  Also write the results to FILE as JUnit XML.`;

const QUERY_SHOWN = 200;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags, words } = parseFlags(args, {
    installed: { type: "boolean" },
    json: { type: "boolean" },
    junit: { type: "string" },
  });
  const junit = flags.junit === undefined ? undefined : expandPath(host, flags.junit);
  // A forgotten file name would make the next PATH the file to overwrite.
  if (junit && !/\.xml$/i.test(junit))
    throw new UserError(`--junit takes a file ending in .xml, not "${flags.junit}".`);
  const paths = words.length > 0 ? words : ["."];
  const report = await runTriggerTests(host, { paths, installed: flags.installed, onProgress: showProgress });
  const { results, errors, notice } = report;
  if (notice) warn(`skrt: ${notice}`);
  if (flags.json) printJson(asJson(report));
  else print(asText(host, report));
  if (junit) {
    mkdirSync(dirname(junit), { recursive: true });
    writeFileSync(junit, asJunit(host, report));
  }
  if (results.length + errors.length === 0)
    throw new UserError(
      `No trigger cases were found under ${paths.join(", ")}. ` +
        'Put a list of {"query": "…", "should_trigger": true} in a skill\'s evals/trigger-evals.json.',
    );
  return errors.length > 0 || results.some(({ passed }) => !passed) ? 1 : 0;
}

function asText(host: Host, { skills, results, errors, notes }: TriggerReport): string {
  const failures = results.filter(({ passed }) => !passed);
  const messageLine = (kind: string) => (one: FileMessage) =>
    oneLine(`${formatLocation(host, one)}: ${kind}: ${one.message}`);
  const tallies = [...groupBy(results, ({ skillPath }) => [skillPath]).values()].map((ofSkill) => {
    const passed = ofSkill.filter((result) => result.passed).length;
    return `${passed === ofSkill.length ? "ok  " : "FAIL"} ${oneLine(ofSkill[0]?.skill ?? "")} ${passed}/${ofSkill.length}`;
  });
  const summary =
    `${count(results.length, "case")} ranked against ${count(skills, "skill")} by skrt's router: ` +
    `${formatNumber(results.length - failures.length)} passed, ${formatNumber(failures.length)} failed` +
    `${errors.length > 0 ? `, and ${count(errors.length, "error")}` : ""}.`;
  const sections = [
    tallies,
    ...failures.map((failure) => {
      const [verdict, ...scores] = failure.explanation.map(oneLine);
      const details = [`Request: ${shortQuery(failure)}`, ...scores].map((line) => `  ${line}`);
      return [`${oneLine(formatLocation(host, failure))}: ${verdict}`, ...details];
    }),
    [...errors.map(messageLine("error")), ...notes.map(messageLine("note"))],
    [summary],
  ];
  return sections.flatMap((lines) => lines.join("\n") || []).join("\n\n");
}

function asJson({ skills, results, errors, notes }: TriggerReport): object {
  const passed = results.filter((result) => result.passed).length;
  const cases = results.map(({ skill, skillPath, shouldTrigger, explanation, ...rest }) => ({
    skill,
    path: skillPath,
    should_trigger: shouldTrigger,
    ...rest,
    message: explanation[0] ?? null,
  }));
  return { skills, passed, failed: results.length - passed, cases, errors, notes };
}

/** Each file of cases is one suite. The XML has no times, so equal results give equal files. */
function asJunit(host: Host, { results, errors }: TriggerReport): string {
  const totals = (rows: readonly (CaseResult | FileMessage)[]) =>
    `tests="${rows.length}" failures="${rows.filter((row) => "passed" in row && !row.passed).length}" ` +
    `errors="${rows.filter((row) => "message" in row).length}"`;
  const all = [...results, ...errors];
  const suites = [...groupBy(all, ({ file }) => [withForwardSlashes(pathFromHere(host, file))])].flatMap(
    ([file, rows]) => {
      const cases = rows.map((row) => {
        const open = (group: string, name: string) =>
          `<testcase classname="${xml(group)}" name="${xml(name)}" file="${xml(file)}" line="${row.line}">`;
        if ("message" in row)
          return `${open(file, `line ${row.line}, column ${row.column}`)}<error message="${xml(row.message)}"/></testcase>`;
        const name = `${row.shouldTrigger ? "triggers" : "does not trigger"}: ${shortQuery(row)}`;
        const [verdict = "", ...scores] = row.explanation.map((line) => xml(oneLine(line)));
        const failure = row.passed ? "" : `<failure message="${verdict}">${scores.join("\n")}</failure>`;
        return `${open(row.skill, name)}${failure}</testcase>`;
      });
      return [
        `  <testsuite name="${xml(file)}" ${totals(rows)}>`,
        ...cases.map((line) => `    ${line}`),
        "  </testsuite>",
      ];
    },
  );
  const head = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites name="skrt test" ${totals(all)}>`];
  return [...head, ...suites, "</testsuites>", ""].join("\n");
}

function xml(text: string): string {
  return printable(text)
    .replace(/[\uFFFE\uFFFF]/g, "")
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function shortQuery({ query }: CaseResult): string {
  const characters = [...oneLine(query)];
  return characters.length > QUERY_SHOWN ? `${characters.slice(0, QUERY_SHOWN).join("")}…` : characters.join("");
}
