import type { HistoryLog, Use } from "../agents/history";
import { fingerprint } from "../base/fingerprint";
import { DAY_MS, WEEK_MS } from "../base/time";
import { type Bookmark, eachRow, type RecordedSkill, type StoredSession, type UsageState } from "./state";

/** No skill's name is this long. Anything longer is the user's text, which we must not store. */
const MAX_NAME = 200;
const PROJECTS_KEPT = 500;
/** Older sessions count for almost nothing in learning, and their offers have been added up. Their uses remain. */
const SESSIONS_KEPT_MS = 180 * DAY_MS;

interface Row {
  subject: RecordedSkill;
  at: number;
  value: number;
}

/** Collects an agent's use counts in memory, to be stored. Adding the same thing again changes nothing. */
export class Ledger implements HistoryLog {
  private readonly subjects = new Map<string, RecordedSkill>();
  private readonly uses = new Map<number, Row>();
  private readonly spends = new Map<number, Row>();
  private readonly retracted = new Set<number>();
  private readonly counters = new Map<string, UsageState["counters"][number]>();
  private readonly projects = new Set<string>();
  private readonly sessions = new Map<number, Omit<StoredSession, "uses"> & { uses: Set<number> }>();
  private since: number | null = null;
  private lastActive: number | null = null;

  constructor(private readonly now: number) {}

  merge(state: UsageState): void {
    for (const { name, path, uses, spends } of state.subjects) {
      eachRow(
        uses,
        (id, at, value) => this.retracted.has(id) || this.addUse(id, { name, path, at, counted: value > 0 }),
      );
      eachRow(spends, (id, at, tokens) => this.addSpend(id, at, name, tokens));
    }
    for (const { name, total, lastUsed } of state.counters) this.counter(name, total, lastUsed);
    for (const folder of state.projects) this.project(folder);
    for (const session of state.sessions) this.addSession(session);
    this.coversSince(state.since ?? 0);
    this.activeAt(state.lastActive ?? 0);
  }

  use(use: Use): void {
    const name = use.name && use.name.length <= MAX_NAME ? use.name : undefined;
    if (!name && !use.path) return;
    const id = fingerprint(use.id);
    this.addUse(id, { ...use, name });
    if (use.session) this.addSession({ id: fingerprint(use.session), written: use.at, uses: [id] });
  }

  retract(id: string): void {
    this.uses.delete(fingerprint(id));
    this.retracted.add(fingerprint(id));
  }

  spend({ id, at, name, tokens }: Parameters<HistoryLog["spend"]>[0]): void {
    this.addSpend(fingerprint(id), at, name, tokens);
  }

  counter(name: string, total: number, lastUsed: number): void {
    if (total <= 0) return;
    const known = this.counters.get(name) ?? { total, lastUsed };
    this.counters.set(name, {
      name,
      total: Math.max(total, known.total),
      lastUsed: Math.max(lastUsed, known.lastUsed),
    });
    this.coversSince(lastUsed);
  }

  coversSince(at: number): void {
    if (at > 0) this.since = Math.min(at, this.since ?? at);
  }

  project(folder: string | undefined): void {
    if (!folder) return;
    this.projects.delete(folder);
    this.projects.add(folder);
  }

  session({ id, project, began, written }: Parameters<HistoryLog["session"]>[0]): void {
    this.addSession({ id: fingerprint(id), project, began, written, uses: [] });
  }

  activeAt(at: number): void {
    if (at > (this.lastActive ?? 0)) this.lastActive = at;
  }

  toState(bookmarks: Bookmark[]): UsageState {
    for (const subject of this.subjects.values()) Object.assign(subject, { uses: [], spends: [] });
    for (const [id, { subject, at, value }] of this.uses) subject.uses.push(id, at, value);
    for (const [id, { subject, at, value }] of this.spends) subject.spends.push(id, at, value);
    const subjects = [...this.subjects.values()].filter(({ uses, spends }) => uses.length + spends.length > 0);
    const { since, lastActive } = this;
    const projects = [...this.projects].slice(-PROJECTS_KEPT);
    const sessions = [...this.sessions.values()]
      .filter(({ written }) => written >= this.now - SESSIONS_KEPT_MS)
      .map((session) => ({ ...session, uses: [...session.uses].filter((id) => this.uses.has(id)) }));
    return {
      format: 1,
      since,
      lastActive,
      projects,
      subjects,
      counters: [...this.counters.values()],
      sessions,
      bookmarks,
    };
  }

  private addSession({ id, project, began, written, uses }: StoredSession): void {
    const session = this.sessions.get(id) ?? { id, written, uses: new Set() };
    session.project ??= project;
    if (began) session.began = Math.min(began, session.began ?? began);
    session.written = Math.max(written, session.written);
    for (const use of uses) session.uses.add(use);
    this.sessions.set(id, session);
  }

  private addUse(id: number, { name, path, at, counted }: Omit<Use, "id">): void {
    const known = this.uses.get(id);
    this.uses.set(id, {
      subject: this.subject(name ?? known?.subject.name, path ?? known?.subject.path),
      at: Math.min(at, known?.at ?? at),
      value: counted || known?.value ? 1 : 0,
    });
    this.coversSince(at);
  }

  /** A reply's output count grows while it streams, so the largest report is the last. */
  private addSpend(id: number, at: number, name: string | undefined, tokens: number): void {
    if (at < this.now - WEEK_MS || tokens <= (this.spends.get(id)?.value ?? 0)) return;
    this.spends.set(id, { subject: this.subject(name, undefined), at, value: tokens });
  }

  private subject(name: string | undefined, path: string | undefined): RecordedSkill {
    const key = `${name ?? ""}\0${path ?? ""}`;
    const subject = this.subjects.get(key) ?? { name, path, uses: [], spends: [] };
    this.subjects.set(key, subject);
    return subject;
  }
}
