import { formatNumber } from "../src/base/text";
import { type BenchSkill, readSkills } from "./support/data";
import { SKRT } from "./support/home";
import { printTable } from "./support/table";
import { measureOnce } from "./support/timing";
import { usedHome } from "./support/used-home";

/** The most that the catalog reads is 20,000, and connecting adds the router skill. */
const SKILLS = 19_999;

/** Each command starts from what the one before it left. The first has no cache. */
const COMMANDS = [
  "index",
  "list",
  "doctor",
  "park * --hide --dry-run",
  "park --fit 3000 --hide --dry-run",
  "park * --hide --yes",
  "doctor",
  "undo --yes",
];

/** Peak memory with as many skills as the catalog takes, and the embedder off. Each command runs once. */
export async function run(benchFolder: string): Promise<void> {
  const home = usedHome(withEditions(readSkills(benchFolder), SKILLS));
  try {
    const rows = COMMANDS.map((line) => {
      const { ms, megabytes } = measureOnce(home.host, { args: [SKRT, ...line.split(" ")] });
      return [`\`${line}\``, formatNumber(megabytes), formatNumber(ms)];
    });
    printTable(`Peak memory at ${formatNumber(SKILLS)} skills`, ["In this order", "MB", "ms"], rows);
  } finally {
    await home.remove();
  }
}

/** Repeats the skills up to `count`. Each repeat has another name and other bytes, so that none counts as a copy. */
function withEditions(skills: readonly BenchSkill[], count: number): BenchSkill[] {
  const editions = Array.from({ length: Math.ceil(count / skills.length) }, (_, edition) =>
    skills.map((skill) => ({
      ...skill,
      id: `${skill.id} ${edition}`,
      text: `${skill.text.replace(/^name:\s*["']?/m, `$&v${edition}-`)}\nEdition ${edition}\n`,
    })),
  );
  return editions.flat().slice(0, count);
}
