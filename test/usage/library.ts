import { agentById } from "../../src/agents";
import type { Entry } from "../../src/agents/listing";
import { FULL } from "../../src/agents/visibility";
import { readUsage } from "../../src/usage/usage";
import { scratch } from "../support/scratch";
import { jsonLines } from "../support/transcripts";

/** A scratch home with three skills, and a way to ask what one agent has done with them. */
export function library(agent: string) {
  const home = scratch("my home");
  const entries: Entry[] = [];
  function install(name: string, entry: Partial<Entry> = {}, root = ".agents/skills") {
    const path = home.skill(name, `About ${name} in ${root}`, { root });
    entries.push({ name, description: "", kind: "skill", path, realPath: path, scope: "user", ...FULL, ...entry });
    return path;
  }
  const paths = { pdf: install("pdf"), sql: install("sql"), deploy: install("deploy", { alias: "ship" }) };

  async function read() {
    const usage = await readUsage(home.host, agentById(agent));
    const tallies = usage.of(entries);
    return { ...usage, skills: Object.fromEntries(entries.map(({ name }, index) => [name, tallies[index]])) };
  }
  /** Skills with no use are left out. */
  async function uses() {
    const counts = Object.entries((await read()).skills).map(([name, usage]) => [name, usage?.uses]);
    return Object.fromEntries(counts.filter(([, count]) => count));
  }
  const record = (file: string, ...lines: object[]) => home.write(file, jsonLines(...lines));
  return { home, install, read, uses, record, ...paths };
}
