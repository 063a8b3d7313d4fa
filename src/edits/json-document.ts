import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import { canonicalJson, type Json } from "../base/json";

/** `json` is strict, `commented` allows comments, and `jsonc` also allows trailing commas. */
export type JsonSyntax = "json" | "commented" | "jsonc";

/** A value with the text that spells it. A container's text is `[`, its members joined by commas, `tail` and `]`. */
export type JsonNode = { type: "scalar"; text: string } | JsonContainer;

export interface JsonContainer {
  type: "object" | "array";
  members: Member[];
  /** An index of the members by `nameOf`, built at the first search, because a plan may look up and add thousands. */
  lookup?: Map<string, Member[]>;
  trailingComma: boolean;
  tail: string;
}

interface Member {
  /** Space and comments before it. */
  lead: string;
  key: string | undefined;
  /** The key and its colon, as written. */
  label: string;
  node: JsonNode;
  /** Space and comments between it and its comma. */
  gap: string;
}

const MAX_CHARACTERS = 20_000_000;

/**
 * JSON or JSONC that prints back exactly as it was read, apart from what is edited. An insertion and its removal
 * cancel to the byte, which jsonc-parser's own `modify` does not promise: it reformats neighbours and drops comments.
 */
export class JsonDocument {
  root: JsonContainer;
  private readonly prefix: string;
  private readonly suffix: string;
  private readonly lineEnd: string;
  private readonly indentUnit: string;

  /** No text, or blank text, is an empty object. `path` only names the file in errors. */
  constructor(
    private readonly path: string,
    stored: string | undefined,
    syntax: JsonSyntax = "jsonc",
  ) {
    this.lineEnd = stored?.includes("\r\n") ? "\r\n" : "\n";
    const text = stored?.trim() ? stored : `${stored ?? ""}{}${this.lineEnd}`;
    const tree = parseOrRefuse(path, text, syntax);
    const root = toNode(text, tree);
    if (root.type !== "object") throw new UserError(`${path} does not hold a JSON object, so it is left alone.`);
    this.root = root;
    this.prefix = text.slice(0, tree.offset);
    this.suffix = text.slice(tree.offset + tree.length);
    this.indentUnit = /\n([ \t]+)$/.exec(root.members[0]?.lead ?? "")?.[1] ?? "  ";
  }

  toString(): string {
    return this.prefix + textOf(this.root) + this.suffix;
  }

  find(keys: readonly string[]): JsonNode | undefined {
    let node: JsonNode | undefined = this.root;
    for (const key of keys) node = node?.type === "object" ? node.members[indexOfKey(node, key)]?.node : undefined;
    return node;
  }

  /** Sets a key, making the objects above it. `undefined` removes it. */
  set(keys: readonly string[], value: Json | undefined): void {
    const parent = this.find(keys.slice(0, -1));
    const key = keys.at(-1) ?? "";
    if (!parent) {
      if (value !== undefined) this.set(keys.slice(0, -1), { [key]: value });
      return;
    }
    if (parent.type !== "object") throw this.wrongType(keys.slice(0, -1), "an object");
    const at = indexOfKey(parent, key);
    const member = parent.members[at];
    if (value === undefined) this.remove(parent, at);
    else if (member) member.node = this.format(value, member.lead);
    else this.insert(keys.slice(0, -1), key, value);
  }

  /** Puts back a value exactly as it was once written. */
  setText(keys: readonly string[], text: string): void {
    const node = toNode(text, parseOrRefuse(this.path, text, "jsonc"));
    const parent = this.find(keys.slice(0, -1));
    if (keys.length === 0 && node.type === "object") this.root = node;
    const member = parent?.type === "object" ? parent.members[indexOfKey(parent, keys.at(-1))] : undefined;
    if (member) member.node = node;
  }

  /** Replaces one item of a list with a value, or with the text that once spelled it. */
  replace(list: JsonContainer, index: number, item: { value: Json } | { text: string }): void {
    const member = list.members[index];
    if (!member) return;
    member.node =
      "text" in item
        ? toNode(item.text, parseOrRefuse(this.path, item.text, "jsonc"))
        : this.format(item.value, member.lead);
  }

  /**
   * Adds a member to the object (with a key) or the array (without) at `keys`, laid out like its neighbours. It goes
   * last by default.
   */
  insert(keys: readonly string[], key: string | undefined, value: Json, index = Number.POSITIVE_INFINITY): void {
    const container = this.find(keys);
    if (container?.type !== (key === undefined ? "array" : "object"))
      throw this.wrongType(keys, key === undefined ? "a list" : "an object");
    const { members } = container;
    const next = members[index];
    const [comments, space] = splitComments(next ? next.lead : container.tail);
    const separator = this.separator(keys, container);
    // Before the first member of `["a"]` there is no space, and there should be none before the new first one.
    const takesFirstPlace = next && index === 0 && !separator.includes("\n");
    const lead = comments + (takesFirstPlace ? space : separator);
    if (next) next.lead = takesFirstPlace ? separator : space;
    else container.tail = members.length > 0 || space.includes("\n") ? space : this.lineEnd + this.indentOf(keys);
    const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
    const member = { lead, key, label, node: this.format(value, lead), gap: "" };
    members.splice(index, 0, member);
    const name = nameOf(member);
    if (!container.lookup?.get(name)?.push(member)) container.lookup?.set(name, [member]);
  }

  /** Comments around the member stay. */
  remove(container: JsonContainer, index: number): void {
    const member = container.members[index];
    if (!member) return;
    container.members.splice(index, 1);
    const next = container.members[index];
    const [comments, space] = splitComments(member.lead);
    let following = member.gap + (next ? next.lead : container.tail);
    const endsLineComment = comments.includes("//") && !/^\r?\n/.test(following);
    if (endsLineComment) following = space + following;
    else if (next && index === 0 && /^ *$/.test(following)) following = space;
    if (next) next.lead = comments + following;
    else container.tail = comments + following;
    if (container.members.length === 0) container.trailingComma = false;
  }

  wrongType(keys: readonly string[], expected: string): UserError {
    return new UserError(`In ${this.path}, "${keys.join(".")}" is not ${expected}, so the file is left alone.`);
  }

  private separator(keys: readonly string[], { members }: JsonContainer): string {
    const lead = members.at(-1)?.lead;
    if (lead === undefined) return this.lineEnd + this.indentOf(keys) + this.indentUnit;
    const indent = /\n([ \t]*)[^\n]*$/.exec(lead)?.[1];
    if (indent !== undefined) return this.lineEnd + indent;
    return members.length > 1 && lead === "" ? "" : " ";
  }

  private indentOf(keys: readonly string[]): string {
    const parent = this.find(keys.slice(0, -1));
    if (keys.length === 0 || parent?.type !== "object") return "";
    const lead = parent.members[indexOfKey(parent, keys.at(-1))]?.lead ?? "";
    return /\n([ \t]*)$/.exec(lead)?.[1] ?? this.indentOf(keys.slice(0, -1));
  }

  private format(value: Json, lead: string): JsonNode {
    if (typeof value !== "object" || value === null) return { type: "scalar", text: JSON.stringify(value) };
    const indent = /\n([ \t]*)$/.exec(lead)?.[1];
    const text =
      indent === undefined
        ? JSON.stringify(value)
        : JSON.stringify(value, null, this.indentUnit).replaceAll("\n", this.lineEnd + indent);
    return toNode(text, parseOrRefuse(this.path, text, "json"));
  }
}

/** The last of duplicate keys counts, as in `JSON.parse`. */
export function indexOfKey(container: JsonContainer, key: string | undefined): number {
  return key === undefined ? -1 : lastIndexOf(container, key);
}

/** Finds the last item of a list that equals `value`. */
export function indexOfItem(list: JsonContainer, value: Json): number {
  const wanted = canonicalJson(value);
  if (typeof value !== "object" || value === null) return lastIndexOf(list, wanted);
  return list.members.findLastIndex(({ node }) => canonicalText(node) === wanted);
}

/** Returns the same text for equal values, however they are written. */
export function canonicalText(node: JsonNode): string {
  return node.type === "scalar" && !node.text.includes("\\") ? node.text : canonicalJson(jsonOf(node));
}

export function jsonOf(node: JsonNode): Json {
  if (node.type === "scalar") return JSON.parse(node.text);
  if (node.type === "array") return node.members.map((member) => jsonOf(member.node));
  return Object.fromEntries(node.members.map((member) => [member.key, jsonOf(member.node)]));
}

export function textOf(node: JsonNode): string {
  if (node.type === "scalar") return node.text;
  const members = node.members.map(({ lead, label, node, gap }) => lead + label + textOf(node) + gap);
  const inside = members.join(",") + (node.trailingComma ? "," : "") + node.tail;
  return node.type === "array" ? `[${inside}]` : `{${inside}}`;
}

/** A member that has been removed stays in the lookup, and is not found among the members. */
function lastIndexOf(container: JsonContainer, name: string): number {
  container.lookup ??= groupBy(container.members, (member) => [nameOf(member)]);
  const namesakes = container.lookup.get(name) ?? [];
  return namesakes.reduce((last, member) => Math.max(last, container.members.indexOf(member)), -1);
}

/**
 * A member is looked up by its key or, in a list, by its value. A container in a list can change, so it has no name.
 */
function nameOf({ key, node }: Member): string {
  return key ?? (node.type === "scalar" ? canonicalText(node) : "");
}

function parseOrRefuse(path: string, text: string, syntax: JsonSyntax): Node {
  if (text.length > MAX_CHARACTERS)
    throw new UserError(`${path} is over ${MAX_CHARACTERS / 1e6} MB, so it is left alone.`);
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, {
    disallowComments: syntax === "json",
    allowTrailingComma: syntax === "jsonc",
  });
  const [error] = errors;
  if (tree && !error) return tree;
  const line = text.slice(0, error?.offset).split("\n").length;
  const cause = error ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&") : "no value";
  throw new UserError(`${path} is not valid JSON (line ${line}: ${cause.toLowerCase()}), so it is left alone.`);
}

function toNode(text: string, tree: Node): JsonNode {
  const end = tree.offset + tree.length;
  if (tree.type !== "object" && tree.type !== "array") return { type: "scalar", text: text.slice(tree.offset, end) };
  const children = tree.children ?? [];
  const members: Member[] = [];
  let from = tree.offset + 1;
  let trailingComma = false;
  for (const [at, child] of children.entries()) {
    const value = (tree.type === "object" && child.children?.[1]) || child;
    const valueEnd = value.offset + value.length;
    const after = text.slice(valueEnd, children[at + 1]?.offset ?? end - 1);
    const comma = after.replace(/\/\/[^\r\n]*|\/\*.*?\*\//gs, (comment) => " ".repeat(comment.length)).indexOf(",");
    members.push({
      lead: text.slice(from, child.offset),
      key: tree.type === "object" ? child.children?.[0]?.value : undefined,
      label: text.slice(child.offset, value.offset),
      node: toNode(text, value),
      gap: after.slice(0, Math.max(comma, 0)),
    });
    from = valueEnd + comma + 1;
    trailingComma = comma >= 0;
  }
  return { type: tree.type, members, trailingComma, tail: text.slice(from, end - 1) };
}

/** Splits the text between two members into the comments, and the white space that follows the last of them. */
function splitComments(between: string): [comments: string, space: string] {
  const end = between.trimEnd().length;
  const lineEnd = between.slice(end).search(/\r?\n/);
  const cut = end + Math.max(lineEnd, 0);
  return [between.slice(0, cut), between.slice(cut)];
}
