import { join, resolve } from "node:path";
import { stringAt, valueAt } from "../common/settings";
import {
  baseDirectoryFile,
  fileRead,
  numberAt,
  type SkillRef,
  shellReads,
  tryJson,
  usesOf,
} from "../common/transcript-lines";
import type { HistoryAdapter, HistoryLog } from "../history";

/** The part of `node:sqlite` that we use. Node 20 has neither the module nor its types. */
interface Sqlite {
  DatabaseSync: new (
    path: string,
    options: { readOnly: boolean },
  ) => { prepare(sql: string): { all(...values: number[]): unknown[] }; close(): void };
}

/** A session can commit a row after another has committed a later one. */
const OVERLAP_MS = 600_000;

// The same database holds credentials, so only these tables are ever queried.
const SPAN = "SELECT min(time_created) AS first, max(time_updated) AS last FROM session";
const PROJECTS = "SELECT DISTINCT directory FROM session";
const SESSIONS =
  "SELECT id, directory, time_created AS began, time_updated AS written FROM session WHERE time_updated >= ?";
const PARTS = `
  SELECT part.time_created AS at, part.data AS part, message.data AS message, session.directory AS cwd,
    part.session_id AS session
  FROM part LEFT JOIN message ON message.id = part.message_id LEFT JOIN session ON session.id = part.session_id
  WHERE part.time_updated >= ? AND (instr(part.data, 'SKILL.md') OR instr(part.data, '"skill"')
    OR instr(part.data, 'Base directory for this skill') OR part.data GLOB '*skrt* show *')`;

export const history: HistoryAdapter = {
  stores({ host, reader }) {
    const folder = join(reader.variable("XDG_DATA_HOME") ?? join(host.home, ".local", "share"), "opencode");
    const chosen = reader.variable("OPENCODE_DB");
    // A build from another release channel has a database of its own, such as `opencode-beta.db`.
    const names = chosen
      ? [chosen]
      : reader.list(folder).flatMap(({ name }) => (/^opencode(-.+)?\.db$/.test(name) ? name : []));
    return names.map((name) => {
      const path = resolve(folder, name);
      return { files: [path, `${path}-wal`], read: (log, bookmark) => readDatabase(path, log, bookmark) };
    });
  },
};

function readDatabase(path: string, log: HistoryLog, bookmark: number): number {
  const sqlite = loadSqlite();
  if (!sqlite) throw new Error(`Node ${process.versions.node} has no SQLite; use Node 22.13 or later, or the editor`);
  const database = new sqlite.DatabaseSync(path, { readOnly: true });
  try {
    const [span] = database.prepare(SPAN).all();
    log.coversSince(numberAt(span, "first") ?? 0);
    for (const row of database.prepare(PROJECTS).all()) log.project(stringAt(row, "directory"));
    for (const row of database.prepare(SESSIONS).all(bookmark - OVERLAP_MS)) {
      const [id, project] = [stringAt(row, "id"), stringAt(row, "directory")];
      if (id) log.session({ id, project, began: numberAt(row, "began"), written: numberAt(row, "written") ?? 0 });
    }
    for (const row of database.prepare(PARTS).all(bookmark - OVERLAP_MS)) readPart(row, log);
    return numberAt(span, "last") ?? bookmark;
  } finally {
    database.close();
  }
}

/** Node 22 warns that the module is experimental, which the user can do nothing about. */
function loadSqlite(): Sqlite | undefined {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule?.("node:sqlite") as Sqlite | undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** A fork copies rows under new ids, so a use is known by the times inside them. */
function readPart(row: unknown, log: HistoryLog): void {
  const part = tryJson(valueAt(row, "part"));
  const message = tryJson(valueAt(row, "message"));
  const state = valueAt(part, "state");
  const at = numberAt(row, "at") ?? 0;
  const session = stringAt(row, "session");
  if (stringAt(state, "status") === "completed") {
    const id = `${stringAt(part, "callID")} ${numberAt(state, "time", "start") ?? at}`;
    for (const use of usesOf(skillRefsOf(stringAt(part, "tool"), state, stringAt(row, "cwd")), id, at))
      log.use({ ...use, session });
  } else if (stringAt(message, "role") === "user" && valueAt(part, "synthetic") !== true) {
    // A typed `/name` is replaced by the skill's body, with the folder after it.
    const text = stringAt(part, "text") ?? "";
    const path = baseDirectoryFile(text.slice(text.lastIndexOf("\nBase directory for this skill") + 1));
    if (path) log.use({ id: `${numberAt(message, "time", "created") ?? at} ${path}`, at, path, session });
  }
}

function skillRefsOf(tool: string | undefined, state: unknown, cwd: string | undefined): SkillRef[] {
  const input = valueAt(state, "input");
  const folder = stringAt(state, "metadata", "dir");
  if (tool === "skill") return [{ name: stringAt(input, "name"), path: folder && `${folder}/SKILL.md` }];
  if (tool === "read") return fileRead(stringAt(input, "filePath"), { cwd, firstLine: numberAt(input, "offset") });
  return tool === "bash" ? shellReads(stringAt(input, "command"), cwd) : [];
}
