import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { claudeLines, daysAgo, jsonLines } from "../test/support/transcripts";
import { type BenchSkill, firstSkills, readSkills } from "./support/data";
import { benchHome, SKRT } from "./support/home";
import { printTable } from "./support/table";
import { peakMegabytes, timeJobs } from "./support/timing";

const TRANSCRIPTS = 2000;
const TRANSCRIPT_BYTES = 2 ** 30 / TRANSCRIPTS;
const SKILLS_IN_USE = 40;
/** One turn in this many loads a skill, and the replies of that turn are attributed to it. */
const TURNS_PER_USE = 8;

const SPLIT_LINES = `
  const fs = require("node:fs");
  let lines = 0;
  for (const file of fs.readdirSync(process.argv[1], { recursive: true })) {
    if (file.endsWith(".jsonl")) lines += fs.readFileSync(process.argv[1] + "/" + file, "utf8").split("\\n").length;
  }`;

/** The first scan of 1 GB of transcripts, and a repeat `doctor` over them and 500 skills. */
export async function run(benchFolder: string): Promise<void> {
  const skills = firstSkills(readSkills(benchFolder), 500);
  const { host, paths, skrt, remove } = benchHome(skills);
  try {
    const projects = join(host.home, ".claude", "projects");
    const written = writeTranscripts(projects, skills, [...paths.values()].slice(0, SKILLS_IN_USE));
    const [claude] = JSON.parse(skrt(["doctor", "--json"])).agents as { skills: { uses: number }[] }[];
    const found = claude?.skills.reduce((sum, { uses }) => sum + uses, 0);
    if (found !== written) throw new Error(`The transcripts hold ${written} uses, but doctor found ${found}`);

    const doctor = { args: [SKRT, "doctor"] };
    const first = { ...doctor, prepare: () => rmSync(join(host.home, ".skrt", "state"), { recursive: true }) };
    const [split, scan] = timeJobs(host, [{ args: ["-e", SPLIT_LINES, projects] }, first], 3);
    const megabytes = peakMegabytes(host, first);
    const [repeat] = timeJobs(host, [doctor], 15);
    if (!split || !scan || !repeat) return;
    printTable(
      `Usage: 500 skills, ${TRANSCRIPTS} transcripts, 1 GB, ${written} uses`,
      ["Measure", "Result", "Goal"],
      [
        ["Reading the files and splitting lines", `${split.ms.toFixed(0)} ms`, ""],
        ["First `doctor`", `${scan.ms.toFixed(0)} ms, ${(scan.ms / split.ms).toFixed(2)}× that`, "2×"],
        ["Its peak memory", `${megabytes.toFixed(0)} MB`, "200 MB"],
        ["Repeat `doctor`", `${repeat.ms.toFixed(0)} ms, ${repeat.times.toFixed(1)}× \`node -e 0\``, "8×"],
      ],
    );
  } finally {
    remove();
  }
}

/** A month of sessions. Real skills' text stands in for prose and code. Returns the number of uses. */
function writeTranscripts(projects: string, skills: BenchSkill[], inUse: string[]): number {
  let turn = 0;
  let uses = 0;
  for (let index = 0; index < TRANSCRIPTS; index++) {
    const lines = claudeLines(daysAgo((30 * index) / TRANSCRIPTS));
    const sessionId = randomUUID();
    const session = {
      isSidechain: false,
      userType: "external",
      entrypoint: "cli",
      cwd: projects,
      sessionId,
      gitBranch: "main",
    };
    let text = "";
    while (text.length < TRANSCRIPT_BYTES) {
      const prose = skills[++turn % skills.length]?.text ?? "";
      const path = turn % TURNS_PER_USE === 0 ? inUse[uses++ % inUse.length] : undefined;
      const name = path && basename(dirname(path));
      const steps = [0, 1, 2, 3].flatMap((step) => {
        const [call, result] = lines.toolCall("Read", { file_path: `/app/src/${step}.ts` });
        const content = prose.slice(step * 1000, step * 1000 + 4000);
        return [
          { ...lines.reply("", 30_000), attributionSkill: name },
          { ...call, attributionSkill: name },
          { ...result, toolUseResult: { content } },
        ];
      });
      const events = [lines.prompt(prose.slice(0, 300)), ...(name ? lines.skillCall(name, path) : []), ...steps];
      text += jsonLines(events.map((event) => ({ ...event, ...session })));
    }
    const folder = join(projects, `project-${index % 40}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${sessionId}.jsonl`), text);
  }
  return uses;
}
