import { sum } from "../../base/collections";
import type { Entry, Listing, ListingRow } from "../listing";
import { isListed, type Shown } from "../visibility";
import { builtInEntry, rowsFor, standIn } from "./rows";

/** A listed entry and the text that is sent for it. */
export interface Element {
  entry: Entry;
  text: string;
  /** What the budget left of it, if the budget cut it. */
  reduced?: { shown: Shown; text: string; description?: string };
}

export interface ElementOptions {
  tokensOf?(text: string): number;
  /** The whole text, where it is not simply the elements, one below the other. */
  text?: string;
  budget?: { characters: number; advice?: string };
  /** Why the listing is an estimate, if it is one. */
  estimate?: string;
}

const CHARACTERS_PER_TOKEN = 4;
const NAMES_LEAD = "Additional skills available (invoke by name): ";
const NAMES_LINE_CHARACTERS = 5000;
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** Builds the listing of an agent that sends one XML element for each skill, whatever the model. */
export function elementListing(entries: readonly Entry[], elements: Element[], options: ElementOptions = {}): Listing {
  const { tokensOf = (text) => Math.round(text.length / CHARACTERS_PER_TOKEN), budget, estimate } = options;
  const sent = (element: Element) => element.reduced?.text ?? element.text;
  const rows = elements.map(
    (element): ListingRow => ({
      entry: element.entry,
      shown: element.reduced?.shown ?? "full",
      reason: element.reduced ? "budget" : null,
      sentDescription: element.reduced?.description,
      tokens: tokensOf(sent(element)),
    }),
  );
  const text = options.text ?? oneBelowAnother(elements.map(sent));
  const tokens = tokensOf(text);
  const isCut = rows.some((row) => row.reason === "budget");
  const standIns = sum(elements, ({ entry }) => Number(entry.path === ""));
  return {
    text,
    notes: [estimate ?? [], standIns > 0 ? "Built-in skills are counted at measured sizes." : []].flat(),
    tokens,
    uncutTokens: isCut ? tokensOf(oneBelowAnother(elements.map((element) => element.text))) : tokens,
    budgetTokens: budget ? Math.floor(budget.characters / CHARACTERS_PER_TOKEN) : null,
    budgetAdvice: isCut ? budget?.advice : undefined,
    estimated: estimate !== undefined,
    model: null,
    rows: rowsFor(entries, rows),
  };
}

/** Unlike `join`, adding strings copies none of them until the text is read, and often only its length is. */
function oneBelowAnother([first = "", ...rest]: readonly string[]): string {
  return rest.reduce((text, line) => `${text}\n${line}`, first);
}

/**
 * Makes a stand-in of the given description length for each built-in that no loaded skill of the same name replaces.
 */
export function unreplacedBuiltIns(lengths: Record<string, number>, entries: readonly Entry[]): Entry[] {
  const unreplaced = new Map(Object.entries(lengths));
  for (const { name, reason, disabledBy } of entries)
    if (reason !== "unreadable" && disabledBy !== "plugin") unreplaced.delete(name);
  return [...unreplaced].map(([name, length]) => builtInEntry(name, standIn(length)));
}

/** Builds the elements of Gemini CLI and OpenCode, which have the same form. Neither escapes a name or description. */
export function elementsWithLocation(entries: readonly Entry[], location: (entry: Entry) => string): Element[] {
  return entries.filter(isListed).map((entry) => ({
    entry,
    text: `  <skill>
    <name>${entry.name}</name>
    <description>${entry.description}</description>
    <location>${location(entry)}</location>
  </skill>`,
  }));
}

/**
 * Applies the budget of Copilot, in the terminal and the editor. Entries stop at the first that takes their total past
 * the budget. The rest are named on one line while it has room, and then only counted. Returns the text that is sent.
 */
export function overflowToNames(elements: readonly Element[], characters: number): string {
  const lines: string[] = [];
  const names: string[] = [];
  let [room, nameRoom] = [characters, NAMES_LINE_CHARACTERS - NAMES_LEAD.length];
  for (const element of elements) {
    room -= element.text.length + "\n".length;
    if (room >= 0) {
      lines.push(element.text);
      continue;
    }
    const name = `${names.length > 0 ? ", " : ""}${escapeXml(element.entry.name)}`;
    nameRoom -= name.length;
    if (nameRoom >= 0) names.push(name);
    element.reduced = nameRoom >= 0 ? { shown: "name", text: name } : { shown: "absent", text: "" };
  }
  const unnamed = elements.length - lines.length - names.length;
  if (room < 0) lines.push(NAMES_LEAD + names.join("") + (unnamed > 0 ? `... and ${unnamed} more` : ""));
  return lines.join("\n");
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => ESCAPES[character] ?? character);
}

/** Estimates tokens for an agent that charges more for a character outside ASCII. */
export function estimateTokens(text: string, perAscii: number, perOther: number): number {
  const other = Buffer.byteLength(text) === text.length ? 0 : text.replace(/[\0-\x7f]+/g, "").length;
  return (text.length - other) * perAscii + other * perOther;
}
