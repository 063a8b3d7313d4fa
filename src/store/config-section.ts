import { isObject, type JsonObject } from "../base/json";

/** One object of the config, read key by key. A value of the wrong kind is reported and reads as absent. */
export class Section {
  constructor(
    private readonly values: JsonObject,
    private readonly report: (key: string, expected: string, effect: string) => void,
    private readonly prefix = "",
  ) {}

  keys(): string[] {
    return Object.keys(this.values);
  }

  raw(key: string): unknown {
    return this.values[key];
  }

  reject(key: string, expected: string, effect = "is ignored"): void {
    this.report(this.prefix + key, expected, effect);
  }

  text(key: string): string | undefined {
    return this.value(key, "text", (value) => typeof value === "string");
  }

  /** Reads text that names something, so blank text counts as unset. */
  name(key: string): string | undefined {
    return this.text(key)?.trim() || undefined;
  }

  flag(key: string): boolean | undefined {
    return this.value(key, "true or false", (value) => typeof value === "boolean");
  }

  number(key: string): number | undefined {
    return this.value(key, "a number", (value): value is number => Number.isFinite(value));
  }

  /** Reads a whole number from 1 up. The Go tool writes 0 for unset. */
  count(key: string): number | undefined {
    const count = Math.floor(this.number(key) ?? 0);
    return count > 0 ? count : undefined;
  }

  texts(key: string): string[] {
    const items = this.value(key, "a list of text", Array.isArray) ?? [];
    if (items.some((item) => typeof item !== "string")) this.reject(key, "a list of text");
    return items.filter((item) => typeof item === "string" && item.trim() !== "");
  }

  section(key: string): Section {
    return new Section(this.value(key, "an object", isObject) ?? {}, this.report, `${this.prefix}${key}.`);
  }

  sections(key: string): Section[] {
    const items = this.value(key, "a list of objects", Array.isArray) ?? [];
    if (!items.every(isObject)) this.reject(key, "a list of objects");
    return items.flatMap((item, at) =>
      isObject(item) ? new Section(item, this.report, `${this.prefix}${key}[${at}].`) : [],
    );
  }

  private value<T>(key: string, expected: string, fits: (value: unknown) => value is T): T | undefined {
    // The Go tool writes null for an empty list.
    const value = this.values[key] ?? undefined;
    if (value === undefined || fits(value)) return value;
    this.reject(key, expected);
    return undefined;
  }
}
