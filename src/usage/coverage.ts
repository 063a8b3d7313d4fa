// How much time, and which project, the recorded history speaks for.
import { isInside } from "../base/host";
import { DAY_MS } from "../base/time";
import { eachRow, type UsageState } from "./state";

/** After a longer silence we cannot tell an idle agent from transcripts that were deleted before we read them. */
const MAX_GAP_MS = 30 * DAY_MS;

/**
 * Returns when the latest stretch of history without a long gap began. It is `now` if the history ends in such a gap.
 */
export function unbrokenSince({ since, sessions, subjects, counters }: UsageState, now: number): number | null {
  if (since === null) return null;
  const times = [since, ...counters.map(({ lastUsed }) => lastUsed)];
  for (const { began, written } of sessions) times.push(began ?? written, written);
  for (const { uses } of subjects) eachRow(uses, (_id, at) => times.push(at));
  let start = now;
  for (const at of times.sort((a, b) => b - a)) {
    if (start - at > MAX_GAP_MS) break;
    start = Math.min(start, at);
  }
  return start;
}

/**
 * Returns the history of one project. A use whose project is unknown stays, so that no skill in use there looks unused.
 */
export function withinProject(state: UsageState, folder: string): UsageState {
  const sessions = state.sessions.filter(({ project }) => project && isInside(folder, project));
  const here = new Set(sessions.flatMap(({ uses }) => uses));
  const elsewhere = new Set(state.sessions.flatMap(({ project, uses }) => (project ? uses : [])));
  const subjects = state.subjects.map((subject) => {
    const uses: number[] = [];
    eachRow(subject.uses, (id, at, counted) => (here.has(id) || !elsewhere.has(id)) && uses.push(id, at, counted));
    return { ...subject, uses, spends: [] };
  });
  const since = sessions.reduce((first, { began, written }) => Math.min(first, began ?? written), Infinity);
  // An agent's own counters add up all projects.
  return { ...state, since: sessions.length > 0 ? since : null, sessions, subjects, counters: [] };
}
