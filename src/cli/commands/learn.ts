import { constants, setPriority } from "node:os";
import type { Host } from "../../base/host";
import { formatNumber } from "../../base/text";
import { type LearnedSkill, learn, learnedSkills } from "../../library/learning";
import { readSettings } from "../../library/settings";
import { parseFlags } from "../command";
import { type Column, Layout } from "../doctor/layout";
import { print, printJson } from "../terminal";

export const usage = `Usage: skrt learn [--json]

Reads the agents' histories, and shows the counts that move scores in this project: the sessions that used each skill,
and the offers that were ignored. The hook does this in the background, so it is never required.
"learn": false in ~/.skrt/config.json turns learning off.

  --agent ID     Also bring this agent's record of offers up to date
  --background   Run at low priority, and print nothing
  --json         Print JSON`;

const COLUMNS: Column<LearnedSkill>[] = [
  { title: "Skill", text: ({ name }) => name, minWidth: 16 },
  { title: "Used here", text: ({ usesHere }) => formatNumber(usesHere), right: true },
  { title: "Elsewhere", text: ({ usesElsewhere }) => formatNumber(usesElsewhere), right: true },
  { title: "Ignored", text: ({ ignored }) => formatNumber(ignored), right: true },
];

export async function run(args: string[], host: Host): Promise<void> {
  const { flags } = parseFlags(
    args,
    { agent: { type: "string", multiple: true }, background: { type: "boolean" }, json: { type: "boolean" } },
    0,
  );
  if (flags.background) setPriority(constants.priority.PRIORITY_LOW);
  await learn(host, flags.agent);
  if (flags.background) return;
  const on = readSettings(host).learn;
  const skills = on ? learnedSkills(host) : [];
  if (flags.json) {
    const rows = skills.map(({ name, usesHere, usesElsewhere, ignored }) => {
      return { name, uses_here: usesHere, uses_elsewhere: usesElsewhere, ignored };
    });
    return printJson({ learn: on, skills: rows });
  }
  if (!on) return print('Learning is off: ~/.skrt/config.json has "learn": false.');
  if (skills.length === 0) return print("Nothing is learned yet: no agent's history shows a use of a skill.");
  const out = new Layout(process.stdout.columns || 120, false);
  out.table(COLUMNS, skills);
  print(out.lines.join("\n"));
}
