// Agents change monthly. Where a transcript holds the listing that was sent, we check our rules against it, and prefer
// the transcript if they differ.
import { sum } from "../../base/collections";
import type { AgentContext } from "../context";
import type { Entry, Inventory, Listing, ListingRow, Renderer } from "../listing";
import { FULL, isListed, NAME_ONLY, type Shown } from "../visibility";
import { builtInEntry } from "./rows";
import { type ListingSettings, type PastSession, pastSession, type SentLine, type SentListing } from "./sent-listing";
import { isNewer } from "./version";

/** What a comparison needs to know of one agent. */
export interface TranscriptRules {
  title: string;
  checkedVersion: string;
  settings: ListingSettings;
  /** Tells whether the budget favours skills by their use counts, which change after a session starts. */
  ranksByUse?(): boolean;
  descriptionIn(line: string): string;
  tokensOf(line: string): number;
}

/** Where the budget may have been shared out differently, the totals must differ by more than both of these. */
const TOLERANCE = { share: 0.1, characters: 200 };

/** Each agent caps a single description, here or above. One that reaches the cap counts as full. */
const LOWEST_CAP = 1024;

/** Returns `render` itself if it explains what was sent, and otherwise a renderer that shows what the transcript does. */
export function reconcileWithTranscript(
  context: AgentContext,
  inventory: Inventory,
  render: Renderer,
  sent: SentListing | undefined,
  rules: TranscriptRules,
): Renderer {
  if (!sent) return render;
  const isChecked = sent.version !== undefined && !isNewer(sent.version, rules.checkedVersion);
  const past = pastSession(context, inventory.entries, sent, rules.settings, isChecked);
  if (!past || isAsPredicted(render, past, rules)) return render;

  const asSent = rowsAsSent(inventory, past, rules);
  const positions = new Map(sent.lines.map(({ text }, at) => [text, at]));
  const positionOf = (text: string) => positions.get(text) ?? positions.size;
  const agent = [rules.title, sent.version].filter(Boolean).join(" ");
  return (entries): Listing => {
    const predicted = render(entries);
    const rows = predicted.rows.map(asSent);
    const lines = rows.flatMap(({ text }) => text || []).sort((a, b) => positionOf(a) - positionOf(b));
    return {
      text: lines.join("\n"),
      tokens: sum(rows, ({ tokens }) => tokens),
      uncutTokens: predicted.uncutTokens,
      budgetTokens: null,
      estimated: lines.some((text) => !positions.has(text)),
      model: predicted.model,
      rows,
      changed: `${agent} has changed, or runs with settings that cannot be seen: the listing in its last transcript differs from the predicted one. Skills are shown as the transcript has them.`,
    };
  };
}

function isAsPredicted(render: Renderer, past: PastSession, rules: TranscriptRules): boolean {
  const { descriptionIn, ranksByUse } = rules;
  let { rows } = render(past.entries);
  const builtIns = new Set(rows.flatMap(({ entry }) => (entry.path === "" ? entry.name : [])));
  const unknownLines = past.otherLines.filter(({ name }) => !builtIns.has(name));
  if (unknownLines.length > 0) rows = render([...past.entries, ...unknownLines.map(entryFor)]).rows;

  const pairs = rows.flatMap((row) => {
    const line = past.evidence.get(row.entry.path);
    return line === undefined ? [] : [{ row, line }];
  });
  const sameKind = pairs.every(({ row, line }) => row.shown === shownBy(line, row));
  if (rows.every(({ reason }) => reason !== "budget")) return sameKind;
  const isWholeSession = unknownLines.length === 0 && pairs.length === past.entries.length;
  if (!sameKind && isWholeSession && !ranksByUse?.()) return false;
  const sizeOf = (name: string, text: string | undefined) => (text ? name.length + descriptionIn(text).length : 0);
  const expected = sum(pairs, ({ row }) => sizeOf(row.entry.name, row.text));
  const actual = sum(pairs, ({ row, line }) => sizeOf(row.entry.name, line?.text));
  return Math.abs(actual - expected) <= Math.max(TOLERANCE.characters, TOLERANCE.share * expected);
}

/** Makes a function that corrects a predicted row, wherever the transcript has something to say about it. */
function rowsAsSent(inventory: Inventory, past: PastSession, rules: TranscriptRules) {
  const present = new Map(inventory.entries.map(({ path, shown }) => [path, shown]));
  const builtIns = new Map(past.otherLines.map((line) => [line.name, line]));
  const sendsNamesOnly = [...past.evidence.values()].every((line) => !line?.description);

  return (row: ListingRow): ListingRow => {
    const { entry } = row;
    // A switch that was changed after that session, or in a what-if listing, is assumed to work.
    if (entry.shown !== "full" && (past.switchesChanged || present.get(entry.path) !== entry.shown)) return row;
    const line = entry.path === "" ? builtIns.get(entry.name) : past.evidence.get(entry.path);
    const isNewSkill = line === undefined && sendsNamesOnly && isListed(row) && entry.path !== "";
    if (line === undefined ? !isNewSkill : line !== null && line.text === row.text) return row;
    const shown = line === undefined ? "name" : shownBy(line, row);
    if (shown === entry.shown && shown !== "full") return row;
    const text = line === undefined ? nameOnly(row.text ?? "", rules) : (line?.text ?? "");
    const tokens = text === "" ? 0 : rules.tokensOf(text);
    return { entry, shown, reason: shown === "full" ? null : "budget", text, tokens };
  };
}

function shownBy(line: SentLine | null, predicted: ListingRow): Shown {
  if (!line) return "absent";
  if (line.description === "") return "name";
  const whole = Math.min(predicted.entry.description.trim().length, LOWEST_CAP);
  return line.text === predicted.text ? predicted.shown : line.description.length < whole ? "cut" : "full";
}

function nameOnly(line: string, { descriptionIn }: TranscriptRules): string {
  const description = descriptionIn(line);
  return description === "" ? line : line.replace(` ${description}`, "").replace(/:$/, "");
}

/** Makes a stand-in for a skill that we no longer see, so that it takes the same room in the budget. */
function entryFor({ name, description, path = name }: SentLine): Entry {
  return { ...builtInEntry(name, description), path, scope: "project", ...(description ? FULL : NAME_ONLY) };
}
