import { parse, parseDocument, patch, stringify } from "@decimalturn/toml-patch";
import { messageOf, UserError } from "../base/errors";
import { canonicalJson } from "../base/json";
import type { Editor, Scaffold, SettingChange } from "./change";

/** A table, up to the end of its last value, with all that lies between it and the one before. */
interface Block {
  lead: string;
  body: string;
  comments: string[];
  /** For an element of an array of tables: its path and contents. */
  identity?: string;
}

/** Adds our items to a list in a TOML file, and takes them out again. */
export function tomlSettings(change: SettingChange, stored: string | undefined, scaffolds: Scaffold[]): Editor {
  const bom = stored?.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = stored?.trim() ? stored.slice(bom.length) : "";
  const { cst, toJsObject: data } = parsed(change.file, text);
  const inline = isInline(cst, change.at);
  const editor = inline
    ? inlineList(change, text, data, scaffolds)
    : tableList(text, cst, stored?.includes("\r\n") ? "\r\n" : "\n");
  return {
    ...editor,
    text() {
      const edited = editor.text() ?? "";
      if (edited === text) return stored;
      parsed(change.file, edited);
      if (inline) return bom + edited;
      if (!text) scaffolds.splice(0, scaffolds.length, { at: [], bare: {}, was: stored });
      const emptied = edited.trim() ? undefined : scaffolds.pop();
      return emptied ? emptied.was : bom + edited;
    },
  };
}

type Cst = ReturnType<typeof parseDocument>["cst"];

/**
 * Edits a list in the usual form, `[[a.b]]`, which other programs can append to. We place the tables ourselves, because
 * `patch` starts a new list inline and takes a neighbour's comments along with a removed table.
 */
function tableList(text: string, cst: Cst, eol: string): Editor {
  const blocks = splitBlocks(text, cst);
  const present = new Set(blocks.map((block) => block.identity));
  const isFirst = (index: number) => index === 1 && !blocks[0]?.body;
  return {
    has: (change) => present.has(identityOf(change.at, change.value)),
    add({ positions, ...change }) {
      const end = blocks.length - 1;
      const index = Math.min(positions?.[0] ?? end, end);
      const next = blocks[index] as Block;
      const cut = positions?.[1] ?? next.lead.replace(/\r?\n$/, "").length;
      const clean = /^(\r?\n|$)/.test(next.lead.slice(cut));
      const before = next.lead.slice(0, clean ? cut : next.lead.search(/\r?\n|$/));
      const opens = isFirst(index) && before === "";
      next.lead = opens ? eol.repeat(index === end ? 1 : 2) + next.lead : next.lead.slice(before.length);
      const body = `[[${change.at.join(".")}]]\n${stringify(change.value).trim()}`.replace(/\r?\n/g, eol);
      const identity = identityOf(change.at, change.value);
      blocks.splice(index, 0, { lead: opens ? "" : before + eol + eol, body, comments: [], identity });
      present.add(identity);
      return change;
    },
    remove(change) {
      const identity = identityOf(change.at, change.value);
      const index = blocks.findLastIndex((block) => block.identity === identity);
      const [block, next] = [blocks[index], blocks[index + 1]];
      if (!block || !next) return undefined;
      const kept = [block.lead.replace(/(\r?\n){1,2}$/, ""), ...block.comments].join(eol);
      next.lead = isFirst(index) && kept === "" ? next.lead.replace(/^(\r?\n){1,2}/, "") : kept + next.lead;
      blocks.splice(index, 1);
      present.delete(identity);
      return { ...change, positions: [index, kept.length] };
    },
    text: () => blocks.map(({ lead, body }) => lead + body).join(""),
  };
}

/** The first block holds the keys above any table, and the last one only the text after the last table. */
function splitBlocks(text: string, cst: Cst): Block[] {
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map((match) => match.index + 1)];
  const offset = ({ line, column }: { line: number; column: number }) => (lineStarts[line - 1] ?? 0) + column;
  const lastTopKey = cst.findLast((node) => node.type === "KeyValue");
  let from = lastTopKey ? offset(lastTopKey.loc.end) : 0;
  const blocks: Block[] = [{ lead: "", body: text.slice(0, from), comments: [] }];
  for (const table of cst) {
    if (!("items" in table)) continue;
    const last = table.items.findLastIndex((item) => item.type === "KeyValue");
    const [start, end] = [offset(table.loc.start), offset((table.items[last] ?? table.key).loc.end)];
    const body = text.slice(start, end);
    const comments = table.items.slice(0, last + 1).flatMap((item) => ("raw" in item ? [item.raw] : []));
    const contents = table.type === "TableArray" ? parse(text.slice(offset(table.key.loc.end), end)) : undefined;
    blocks.push({
      lead: text.slice(from, start),
      body,
      comments,
      identity: contents && identityOf(table.key.item.value, contents),
    });
    from = end;
  }
  return [...blocks, { lead: text.slice(from), body: "", comments: [] }];
}

/** Edits a list in the rare form, `b = [{…}]`, to which a `[[table]]` cannot be added. */
function inlineList({ file, at }: SettingChange, text: string, data: object, scaffolds: Scaffold[]): Editor {
  const key = at.at(-1) ?? "";
  const parent = at.slice(0, -1).reduce((table, name) => Object(table)[name], data) as Record<string, unknown>;
  const list = parent?.[key] ?? [];
  if (typeof parent !== "object" || !Array.isArray(list))
    throw new UserError(`In ${file}, "${at.join(".")}" is not a list, so the file is left alone.`);
  const canonicalTexts = list.map(canonicalJson);
  let edited = false;
  return {
    has: (change) => canonicalTexts.includes(canonicalJson(change.value)),
    add({ positions, ...change }) {
      if (!parent[key]) scaffolds.push({ at, bare: [] });
      parent[key] = list;
      list.splice(positions?.[0] ?? list.length, 0, change.value);
      canonicalTexts.splice(positions?.[0] ?? canonicalTexts.length, 0, canonicalJson(change.value));
      edited = true;
      return change;
    },
    remove(change) {
      const index = canonicalTexts.lastIndexOf(canonicalJson(change.value));
      if (index < 0) return undefined;
      list.splice(index, 1);
      canonicalTexts.splice(index, 1);
      if (list.length === 0 && scaffolds.pop()) delete parent[key];
      edited = true;
      return { ...change, positions: [index] };
    },
    text: () => (edited ? patch(text, data) : text),
  };
}

/** Tells whether the list, or a table above it, is written as `key = value`. */
function isInline(cst: Cst, at: string[]): boolean {
  const spells = (keys: string[]) => keys.every((key, depth) => key === at[depth]);
  return cst.some((node) =>
    "items" in node
      ? node.items.some((item) => "key" in item && spells([...node.key.item.value, ...item.key.value]))
      : "key" in node && spells(node.key.value),
  );
}

function identityOf(at: string[], value: unknown): string {
  return canonicalJson([at, { ...Object(value) }]);
}

function parsed(file: string, text: string) {
  try {
    const { cst, toJsObject } = parseDocument(text);
    return { cst, toJsObject };
  } catch (error) {
    const line = Object(error).line;
    const cause = messageOf(error).trim().split("\n").at(-1);
    throw new UserError(`${file} is not valid TOML (${line ? `line ${line}: ` : ""}${cause}), so it is left alone.`);
  }
}
