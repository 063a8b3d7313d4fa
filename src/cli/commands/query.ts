import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { count } from "../../base/text";
import { type Answer, openSession, type Session, withLazyReads } from "../../library/routing";
import { oneOf, parseFlags } from "../command";
import { queryResult } from "../query-result";
import { onTerminal, printJson, showProgress, warn } from "../terminal";

export const usage = `Usage: skrt query [FLAGS] WORDS...
       skrt query --batch [FLAGS]

Ranks your skills for a request, in any language, and prints JSON.
A score of 100 is the skill's name, 60 or more is a confident match, and below 30 is no match.

  --top N                    At most N results (default: top_n, or 5)
  --agent ID                 Leave out what is disabled in that agent
  --as-hook                  Score as the hook would: it offers those of the first three that reach 60
  --keywords                 Skip the model
  --explain                  Say why each result matched
  --format json|text         text is for people
  --batch                    Read {"query": "…"} lines from stdin, and print one result per line
  -p, --provider local|api   Override the configured provider
  -v, --verbose              Print counts and timing on stderr
  --                         The rest are words, even if they start with a dash`;

const FLAGS = {
  top: { type: "string" },
  agent: { type: "string", multiple: true },
  "as-hook": { type: "boolean" },
  keywords: { type: "boolean" },
  explain: { type: "boolean" },
  format: { type: "string" },
  batch: { type: "boolean" },
  provider: { type: "string", short: "p" },
  verbose: { type: "boolean", short: "v" },
  json: { type: "boolean" },
} as const;

export async function run(args: string[], host: Host): Promise<number> {
  const { flags, words } = parseFlags(withNegativeTop(args), FLAGS);
  const format = oneOf("--format", flags.format, ["json", "text"]);
  const provider = oneOf("--provider", flags.provider, ["local", "api"]);
  const options = { top: topOf(flags.top), agent: flags.agent };
  if (flags.agent) (await import("../../library/skills")).checkAgents(flags.agent);
  const request = words.join(" ");
  if (flags.batch && (words.length > 0 || format === "text"))
    throw new UserError("--batch reads stdin and prints JSON.");
  if (!flags.batch && request.trim() === "")
    throw new UserError('Give a request, such as: skrt query "merge two PDFs"');

  const purpose = flags["as-hook"] ? "hook" : "search";
  if (purpose === "hook" && provider === "api")
    throw new UserError("The hook never uses the provider, so --as-hook does not go with -p api.");

  const said = new Set<string>();
  const vectors = flags.keywords ? "off" : flags.batch || onTerminal() ? "finish" : "brief";
  const open = () => openSession(host, { vectors, provider, purpose, onProgress: showProgress });

  async function answer(session: Session, query: string, started: number): Promise<{ answer: Answer; result: object }> {
    const answer = await session.route(query, options);
    const elapsedMs = now() - started;
    for (const notice of [...session.config.warnings, ...answer.notices]) {
      if (!said.has(notice)) warn(`skrt: ${notice}`);
      said.add(notice);
    }
    if (answer.translation) warn(`Translated: ${JSON.stringify(query)} → ${JSON.stringify(answer.translation)}`);
    if (flags.verbose) warn(verboseLine(session, answer, elapsedMs));
    return { answer, result: queryResult(query, answer, { elapsedMs, explain: flags.explain }) };
  }

  if (flags.batch) {
    const { answerBatch } = await import("../query-batch");
    return answerBatch(open, async (session, query) => (await answer(session, query, now())).result);
  }
  const started = now();
  const answered = await withLazyReads(async () => answer(await open(), request, started));
  if (format === "text") (await import("../query-text")).printAnswer(host, answered.answer, flags.explain);
  else printJson(answered.result);
  return 0;
}

/** Returns milliseconds. Using the `performance` global would load another module. */
function now(): number {
  return process.uptime() * 1000;
}

function verboseLine({ catalog }: Session, { provider, semantic }: Answer, elapsedMs: number): string {
  const counts = `${count(catalog.summary.skills, "skill")} from ${catalog.folders().length} directories`;
  return `Searched ${counts} in ${elapsedMs.toFixed(1)}ms (provider: ${provider}, ${semantic ? "model and keywords" : "keywords"})`;
}

/** Zero or less means the configured number. */
function topOf(value: string | undefined): number | undefined {
  if (value !== undefined && !/^[-+]?\d+$/.test(value))
    throw new UserError(`--top takes a whole number, not "${value}".`);
  return Number(value) > 0 ? Number(value) : undefined;
}

/** The parser would take the `-1` of `--top -1` for a flag. */
function withNegativeTop(args: string[]): string[] {
  const at = args.findIndex((arg, position) => arg === "--top" && /^-\d+$/.test(args[position + 1] ?? ""));
  return at < 0 ? args : args.toSpliced(at, 2, `--top=${args[at + 1]}`);
}
