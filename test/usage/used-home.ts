import { mkdirSync } from "node:fs";
import { DAY_MS } from "../../src/base/time";
import { doctorReport } from "../../src/library/doctor";
import { dayOf, logPrompt } from "../../src/usage/offers/log";
import { scratch } from "../support/scratch";
import { claudeLines, jsonLines } from "../support/transcripts";

/** A home with three skills, and ways to write its past: the hook's offers and Claude Code's sessions. */
export function usedHome(agent = "claude", root = ".claude/skills") {
  const home = scratch();
  home.write(".skrt/config.json", { embedder: "off" });
  mkdirSync(home.path(`.${agent}`));
  const start = Date.now();
  const timeOf = (daysAgo: number) => Math.round(start - daysAgo * DAY_MS);
  const install = (name: string) => home.skill(name, `Does the job of ${name}. `.repeat(20), { root });
  const paths = { pdf: install("pdf"), sql: install("sql"), deploy: install("deploy") };
  const lines = (daysAgo: number) => claudeLines(new Date(timeOf(daysAgo)).toISOString());

  /** A prompt whose reply, if it offers anything, is 100 tokens long. */
  function offer(session: string, names: string[], daysAgo: number, more = {}) {
    const offers = names.map((name) => ({ name, path: paths[name], realPath: paths[name], score: 70, ...more }));
    const reply = offers.length > 0 ? { text: "x".repeat(300), offers } : undefined;
    logPrompt({ ...home.host, now: () => timeOf(daysAgo) }, agent, session, reply);
  }

  function session(id: string, loads: string[], daysAgo: number, cwd = home.cwd) {
    const { prompt, skillCall } = lines(daysAgo);
    const calls = loads.flatMap((name) => skillCall(name, paths[name]));
    return home.write(`.claude/projects/app/${id}.jsonl`, jsonLines({ ...prompt("hello"), sessionId: id, cwd }, calls));
  }

  const report = async (later = 0) =>
    (await doctorReport({ ...home.host, now: () => Date.now() + later }, { agents: [agent] })).agents[0];
  const logFile = (daysAgo: number) => home.path(".skrt/state/offers", agent, `${dayOf(timeOf(daysAgo))}.jsonl`);
  return { home, paths, lines, offer, session, report, logFile };
}
