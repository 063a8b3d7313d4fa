import { canonicalJson, isObject, type Json } from "../base/json";
import { type Editor, isOlderHook, runsLauncher, type Scaffold, type SettingChange } from "./change";
import {
  canonicalText,
  indexOfItem,
  indexOfKey,
  type JsonContainer,
  JsonDocument,
  jsonOf,
  textOf,
} from "./json-document";

/** Where a key or an item stands. */
interface Position {
  container: JsonContainer;
  index: number;
}

/** Adds our keys and items to a JSON or JSONC file, and takes them out again. It keeps `scaffolds` up to date. */
export class JsonSettings implements Editor {
  private readonly document: JsonDocument;
  private edited = false;

  constructor(
    { file, syntax }: SettingChange,
    private readonly stored: string | undefined,
    private readonly scaffolds: Scaffold[],
  ) {
    this.document = new JsonDocument(file, stored, syntax === "toml" ? undefined : syntax);
  }

  has(change: SettingChange): boolean {
    return this.locate(change) !== undefined;
  }

  add({ positions = [], earlier: _, earlierIndex: __, ...change }: SettingChange): SettingChange {
    const keys = containerKeys(change);
    // An older hook is replaced where it stands, because Codex trusts the hooks after it by their positions.
    const older = isHook(change) ? this.findHook(change, isOlderHook) : undefined;
    if (older) {
      this.edited = true;
      this.document.replace(older.handler.container, older.handler.index, { value: handlerOf(change) });
      return { ...change, earlier: older.text };
    }
    const container = this.ensureContainers(change, positions);
    const key = change.kind === "key" ? change.at.at(-1) : undefined;
    const index = key === undefined ? -1 : indexOfKey(container, key);
    const taken = container.members[index];
    const earlier = taken && textOf(taken.node);
    if (taken && !change.ordered) {
      this.document.set(change.at, change.value);
      return { ...change, earlier };
    }
    this.document.remove(container, index);
    this.document.insert(keys, key, change.value, positions[keys.length]);
    return taken ? { ...change, earlier, earlierIndex: index } : change;
  }

  remove(change: SettingChange): SettingChange | undefined {
    const isOurs = (command: string) => command === commandOf(handlerOf(change));
    const hook = isHook(change) ? (this.findHook(change, isOurs) ?? this.findHook(change, isOlderHook)) : undefined;
    const found = hook?.removable ?? this.locate(change);
    if (!found) return undefined;
    this.edited = true;
    if (hook && change.earlier !== undefined) {
      this.document.replace(hook.handler.container, hook.handler.index, { text: change.earlier });
      return change;
    }
    const keys = containerKeys(change);
    const positions = [...keys.map((_, depth) => this.position(keys.slice(0, depth + 1))), found.index];
    if (change.earlier === undefined || change.earlierIndex !== undefined)
      this.document.remove(found.container, found.index);
    if (change.earlierIndex !== undefined) this.document.insert(keys, change.at.at(-1), null, change.earlierIndex);
    if (change.earlier !== undefined) this.document.setText(change.at, change.earlier);
    for (let depth = keys.length; depth > 0; depth--) {
      const at = keys.slice(0, depth);
      const scaffold: Omit<Scaffold, "bare"> | undefined =
        this.takeIfBare(at) ?? (change.prunes && this.isEmpty(at) ? { at } : undefined);
      if (!scaffold) break;
      if (scaffold.was === undefined) this.document.set(scaffold.at, undefined);
      else this.document.setText(scaffold.at, scaffold.was);
    }
    return { ...change, positions };
  }

  text(): string | undefined {
    if (!this.edited) return this.stored;
    const scaffold = this.takeIfBare([]);
    return scaffold ? scaffold.was : this.document.toString();
  }

  private locate(change: SettingChange): Position | undefined {
    if (isHook(change)) return this.findHook(change, (command) => command === commandOf(handlerOf(change)))?.removable;
    const container = this.document.find(containerKeys(change));
    if (container?.type !== (change.kind === "key" ? "object" : "array")) return undefined;
    const index =
      change.kind === "key" ? indexOfKey(container, change.at.at(-1)) : indexOfItem(container, change.value);
    const member = container.members[index];
    return member && canonicalText(member.node) === canonicalJson(change.value) ? { container, index } : undefined;
  }

  /**
   * Finds a hook by its command alone, as the user may have adjusted its timeout. It is removed with its group, unless
   * the user has put hooks of their own in there.
   */
  private findHook(
    { at }: SettingChange,
    matches: (command: string) => boolean,
  ): { handler: Position; removable: Position; text: string } | undefined {
    const list = this.document.find(at);
    if (list?.type !== "array") return undefined;
    const found = list.members.flatMap(({ node }, index) => {
      const inner = node.type === "object" ? node.members[indexOfKey(node, "hooks")]?.node : undefined;
      const item = { container: list, index };
      if (inner?.type !== "array") return { node, handler: item, removable: item };
      return inner.members.map((member, place) => {
        const handler = { container: inner, index: place };
        return { node: member.node, handler, removable: inner.members.length > 1 ? handler : item };
      });
    });
    const last = found.findLast(({ node }) => matches(commandOf(jsonOf(node))));
    return last && { ...last, text: textOf(last.node) };
  }

  private isEmpty(at: string[]): boolean {
    const node = this.document.find(at);
    return (
      node !== undefined && node.type !== "scalar" && node.members.length === 0 && /^[[{]\s*[\]}]$/.test(textOf(node))
    );
  }

  /** Makes the containers that the change needs, and notes how to take each back. */
  private ensureContainers(change: SettingChange, positions: number[]): JsonContainer {
    const { document, stored } = this;
    const keys = containerKeys(change);
    if (!this.edited && document.root.members.length === 0) {
      this.recordScaffold({ at: [], bare: change.seed ?? {}, was: stored });
      for (const [key, value] of Object.entries(change.seed ?? {})) document.set([key], value);
    }
    this.edited = true;
    let container = document.root;
    for (const [depth, key] of keys.entries()) {
      const at = keys.slice(0, depth + 1);
      const isList = change.kind === "item" && at.length === keys.length;
      const bare: Json = isList ? [] : {};
      const node = document.find(at);
      if (!node) {
        this.recordScaffold({ at, bare });
        document.insert(at.slice(0, -1), key, bare, positions[depth]);
      } else if (node.type === "scalar" && (node.text === "null" || change.ordered)) {
        const spelledOut = node.text === "null" ? bare : { "*": jsonOf(node) };
        this.recordScaffold({ at, bare: spelledOut, was: node.text });
        document.set(at, spelledOut);
      } else if (node.type !== "scalar" && node.members.length === 0)
        this.recordScaffold({ at, bare, was: textOf(node) });
      const made = document.find(at);
      if (made?.type !== (isList ? "array" : "object")) throw document.wrongType(at, isList ? "a list" : "an object");
      container = made;
    }
    return container;
  }

  private recordScaffold(scaffold: Scaffold): void {
    const index = this.scaffoldIndex(scaffold.at);
    if (index >= 0) this.scaffolds.splice(index, 1);
    this.scaffolds.push(scaffold);
  }

  /** Forgets and returns the scaffold at `at`, if it holds no setting and no comment that the user has added. */
  private takeIfBare(at: string[]): Scaffold | undefined {
    const index = this.scaffoldIndex(at);
    const scaffold = this.scaffolds[index];
    const node = this.document.find(at);
    if (!scaffold || !node || node.type === "scalar" || node.members.length > 1) return undefined;
    if (canonicalJson(jsonOf(node)) !== canonicalJson(scaffold.bare)) return undefined;
    this.scaffolds.splice(index, 1);
    const text = at.length === 0 ? this.document.toString() : textOf(node);
    return commentsIn(text) === commentsIn(scaffold.was ?? "") ? scaffold : undefined;
  }

  private scaffoldIndex(at: string[]): number {
    return this.scaffolds.findIndex((scaffold) => scaffold.at.join("\n") === at.join("\n"));
  }

  private position(at: string[]): number {
    const parent = this.document.find(at.slice(0, -1));
    return parent?.type === "object" ? indexOfKey(parent, at.at(-1)) : 0;
  }
}

function containerKeys({ kind, at }: SettingChange): string[] {
  return kind === "key" ? at.slice(0, -1) : at;
}

function isHook(change: SettingChange): boolean {
  return change.kind === "item" && runsLauncher(commandOf(handlerOf(change)));
}

/** Most agents wrap a hook's handler in a group. */
function handlerOf({ value }: SettingChange): Json {
  return (isObject(value) && Array.isArray(value.hooks) ? value.hooks[0] : undefined) ?? value;
}

function commandOf(handler: Json): string {
  return isObject(handler) ? [handler.command, handler.args ?? []].flat().join(" ") : "";
}

function commentsIn(text: string): string {
  const tokens = text.match(/"(?:[^"\\]|\\.)*"|\/\/[^\r\n]*|\/\*.*?\*\//gs) ?? [];
  return tokens.filter((token) => token.startsWith("/")).join();
}
