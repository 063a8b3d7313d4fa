import { oneLine } from "../../base/text";
import { displayWidth } from "../../base/width";
import { padded, shortened, splitToWidth } from "../fit-text";

export interface Column<Row> {
  title: string;
  text(row: Row): string;
  tone?(row: Row): Tone | undefined;
  right?: boolean;
  /** The column may be cut down to this width. */
  minWidth?: number;
  /** When the table is too wide, columns are dropped in this order. A column without a number always stays. */
  dropOrder?: number;
}

export type Tone = keyof typeof CODES;

const CODES = { bold: 1, dim: 2, green: 32, yellow: 33, blue: 34, cyan: 36 };
const GUTTER = "  ";

/** Lays out paragraphs and tables for a terminal of one width. It removes control characters from all text. */
export class Layout {
  readonly lines: string[] = [];

  constructor(
    readonly width: number,
    private readonly colour: boolean,
  ) {}

  paint(text: string, tone: Tone | undefined): string {
    return this.colour && tone && text ? `\x1b[${CODES[tone]}m${text}\x1b[0m` : text;
  }

  blank(): void {
    if (this.lines.at(-1)) this.lines.push("");
  }

  /** Wraps at spaces. `lead` opens the first line, and the others are indented to match. */
  paragraph(text: string, { lead = "", tone }: { lead?: string; tone?: Tone } = {}): void {
    const room = this.width - lead.length;
    const wrapped: string[] = [];
    let used = 0;
    for (const word of oneLine(text).split(" ")) {
      used += " ".length + displayWidth(word);
      if (wrapped.length > 0 && used <= room) wrapped[wrapped.length - 1] += ` ${word}`;
      else {
        wrapped.push(...splitToWidth(word, room));
        used = displayWidth(wrapped.at(-1) ?? "");
      }
    }
    const indent = " ".repeat(lead.length);
    this.lines.push(...wrapped.map((line, index) => (index === 0 ? lead : indent) + this.paint(line, tone)));
  }

  table<Row>(allColumns: Column<Row>[], rows: Row[]): void {
    const measured = allColumns.map((column) => {
      // Most cells repeat, so each distinct one is cleaned, measured and padded once.
      const distinct = new Map<string, { text: string }>();
      const cells = [column.title, ...rows.map(column.text)].map((text) => {
        const known = distinct.get(text);
        if (known) return known;
        const cell = { text: oneLine(text) };
        distinct.set(text, cell);
        return cell;
      });
      const width = [...distinct.values()].reduce((most, { text }) => Math.max(most, displayWidth(text)), 0);
      return { ...column, cells, distinct, width };
    });
    const columns = fitted(measured, this.width);
    for (const { distinct, width, right } of columns)
      for (const cell of distinct.values()) cell.text = padded(shortened(cell.text, width), width, right);
    for (const [at, row] of [undefined, ...rows].entries()) {
      const texts = columns.map(({ cells, tone }) => this.paint(cells[at]?.text ?? "", row ? tone?.(row) : "dim"));
      this.lines.push(texts.join(GUTTER).trimEnd());
    }
  }
}

/** Drops columns until the rest can fit, and then takes from the widest of those that may be cut. */
function fitted<Measured extends { width: number; minWidth?: number; dropOrder?: number }>(
  all: Measured[],
  room: number,
) {
  let columns = all;
  const excess = (widthOf: (column: Measured) => number) =>
    columns.reduce((sum, column) => sum + widthOf(column) + GUTTER.length, -GUTTER.length - room);
  const minWidth = (column: Measured) => Math.min(column.minWidth ?? column.width, column.width);
  const droppable = all.filter(({ dropOrder }) => dropOrder).sort((a, b) => (a.dropOrder ?? 0) - (b.dropOrder ?? 0));
  for (const dropped of droppable) if (excess(minWidth) > 0) columns = columns.filter((column) => column !== dropped);
  for (const column of columns) column.width = Math.min(column.width, room);
  for (let over = excess((column) => column.width); over > 0; over--) {
    const [widest] = columns
      .filter((column) => column.minWidth)
      .sort((a, b) => b.width - minWidth(b) - (a.width - minWidth(a)));
    if (widest) widest.width--;
  }
  return columns;
}
