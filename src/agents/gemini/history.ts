import { dirname, join, relative, sep } from "node:path";
import { listAt, stringAt, tableAt, valueAt } from "../common/settings";
import {
  fileRead,
  numberAt,
  readJson,
  SHELL_MARKERS,
  type SkillRef,
  shellReads,
  usesOf,
} from "../common/transcript-lines";
import type { AgentContext } from "../context";
import type { HistoryAdapter, HistoryLog } from "../history";
import { geminiHome } from "./agent";

export const history: HistoryAdapter = {
  transcripts: (context) => ({
    places: [[join(geminiHome(context), "tmp"), "*", "chats", "**"]],
    markers: ['_skill"', ...SHELL_MARKERS],
    projectOf: (path) => projectOf(context, path),
    read(line, log) {
      // A message is written again each time it grows, and a patch can repeat the whole list.
      for (const message of [line, ...listAt(line, "$set", "messages")]) readMessage(message, log, log.at);
    },
  }),
  stores(context) {
    const projects = join(geminiHome(context), "projects.json");
    return [
      { files: [projects], read: (log) => readProjects(projects, log) },
      ...wholeSessionFiles(context).map((path) => ({
        files: [path] as [string],
        read: (log: HistoryLog) => readWholeSession(context, path, log),
      })),
    ];
  },
};

/** Until early 2026 a session was one JSON document. Resuming one copies it to JSON Lines, under the same ids. */
function wholeSessionFiles(context: AgentContext): string[] {
  const { reader } = context;
  const temp = join(geminiHome(context), "tmp");
  const jsonIn = (folder: string, depth: number): string[] =>
    reader.list(folder).flatMap((item) => {
      const path = join(folder, item.name);
      if (item.isDirectory()) return depth > 0 ? jsonIn(path, depth - 1) : [];
      return item.name.endsWith(".json") ? path : [];
    });
  // A subagent's session lies in a folder named after its parent.
  return reader.list(temp).flatMap(({ name }) => jsonIn(join(temp, name, "chats"), 1));
}

function readWholeSession(context: AgentContext, path: string, log: HistoryLog): number {
  const record = readJson(path);
  const written = timeAt(record, "lastUpdated") ?? context.reader.stat(path)?.mtimeMs ?? 0;
  const began = timeAt(record, "startTime") ?? written;
  const session = stringAt(record, "sessionId") ?? path;
  log.coversSince(began);
  log.session({ id: session, project: projectOf(context, path), began, written });
  for (const message of listAt(record, "messages")) readMessage(message, log, written, session);
  return 0;
}

function readMessage(
  message: unknown,
  log: Pick<HistoryLog, "use" | "retract">,
  fallbackTime: number,
  session?: string,
): void {
  for (const call of stringAt(message, "type") === "gemini" ? listAt(message, "toolCalls") : []) {
    const id = `${stringAt(message, "id")} ${stringAt(call, "id") ?? JSON.stringify(valueAt(call, "args"))}`;
    const at = timeAt(call, "timestamp") ?? timeAt(message, "timestamp") ?? fallbackTime;
    for (const use of usesOf(skillRefsOf(call), id, at)) {
      if (stringAt(call, "status") === "success") log.use(session ? { ...use, session } : use);
      else log.retract(use.id);
    }
  }
}

function readProjects(path: string, log: HistoryLog): number {
  for (const folder of Object.keys(tableAt(readJson(path), "projects"))) log.project(folder);
  return 0;
}

/** A session does not name its project, but its folder under `tmp` does. */
function projectOf(context: AgentContext, session: string): string | undefined {
  const temp = join(geminiHome(context), "tmp");
  const [slug = ""] = relative(temp, dirname(session)).split(sep);
  return context.reader.text(join(temp, slug, ".project_root"))?.trim();
}

function timeAt(record: unknown, key: string): number | undefined {
  return Date.parse(stringAt(record, key) ?? "") || undefined;
}

function skillRefsOf(call: unknown): SkillRef[] {
  const tool = stringAt(call, "name");
  const args = valueAt(call, "args");
  if (tool === "activate_skill") return [{ name: stringAt(args, "name") }];
  if (tool === "run_shell_command") return shellReads(stringAt(args, "command"));
  if (tool !== "read_file") return [];
  // `offset`, which `start_line` replaced, counts from 0.
  const firstLine = numberAt(args, "start_line") ?? (numberAt(args, "offset") ?? 0) + 1;
  return fileRead(stringAt(args, "file_path") ?? stringAt(args, "absolute_path"), { firstLine }).map(originalOfCopy);
}

/** Gemini cannot read a parked skill where it is, so the hook offers a copy in the project's temp folder. */
function originalOfCopy(ref: SkillRef): SkillRef {
  const name = /\.gemini[\\/]tmp[\\/].*[\\/]([^\\/]+)[\\/]SKILL\.md$/.exec(ref.path ?? "")?.[1];
  return name ? { name } : ref;
}
