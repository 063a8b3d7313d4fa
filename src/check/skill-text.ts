import { splitFrontMatter } from "../skills/front-matter";
import type { Finding, Fix } from "./finding";

/** Offsets into a skill's text. */
export interface Span {
  start: number;
  end: number;
}

/** One top-level key of the front matter, through the end of its value. */
export interface Field extends Span {
  key: string;
  valueStart: number;
  /** The value as written. */
  written: string;
}

/** A skill's text, with the positions of its parts. */
export class SkillText {
  readonly fields: Field[] = [];
  readonly yaml: string | undefined;
  readonly yamlStart: number;
  readonly bodyStart: number;
  readonly newline: string;
  private readonly lineStarts: number[];

  constructor(readonly text: string) {
    const { yaml, bodyStart } = splitFrontMatter(text);
    this.yaml = yaml;
    this.bodyStart = bodyStart;
    this.yamlStart = yaml === undefined ? 0 : text.indexOf("\n", text.indexOf("---")) + 1;
    this.newline = /\r?\n/.exec(text)?.[0] ?? "\n";
    this.lineStarts = [text.startsWith("\uFEFF") ? 1 : 0];
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.lineStarts.push(at + 1);

    const keys = [...(yaml ?? "").matchAll(/^([A-Za-z_][\w-]*)[ \t]*:(?:[ \t]+|(?=\r?\n))/gm)];
    keys.forEach(({ 0: lead, 1: key = "", index }, at) => {
      const written = (yaml ?? "").slice(index + lead.length, keys[at + 1]?.index).trimEnd();
      const start = this.yamlStart + index;
      this.fields.push({
        key,
        start,
        valueStart: start + lead.length,
        end: start + lead.length + written.length,
        written,
      });
    });
  }

  /** Returns the span of a key and its value, or of the first line if there is no such key. */
  spanOf(key: string): Span {
    return this.field(key) ?? this.line(0);
  }

  field(key: string): Field | undefined {
    return this.fields.findLast((field) => field.key === key);
  }

  /** Lines count from 0 here. */
  line(at: number): Span {
    const start = this.lineStarts[at] ?? this.text.length;
    const next = this.lineStarts[at + 1] ?? this.text.length + 1;
    return { start, end: Math.max(start, next - (this.text[next - 2] === "\r" ? 2 : 1)) };
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Returns where a span starts, and how far it runs on that line. */
  position({ start, end }: Span): Pick<Finding, "line" | "column" | "endColumn"> {
    const at = this.lineAt(start);
    const line = this.line(at);
    const columnOf = (offset: number) => Math.max(0, Math.min(offset, line.end) - line.start) + 1;
    return { line: at + 1, column: columnOf(start), endColumn: columnOf(end) };
  }
}

/** A problem in a skill's text. It becomes a `Finding` once we know which agents it affects. */
export interface TextIssue {
  /** When the code is a `Fault`, the problem affects the agents that report that fault. */
  code: string;
  message: string;
  span: Span;
  /** Whether it breaks a rule that the Agent Skills specification sets for every skill. */
  required?: boolean;
  fix?: Fix;
}

export function replace(title: string, { start, end }: Span, text: string): Fix {
  return { title, start, end, text };
}
