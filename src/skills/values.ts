/** Returns a scalar as text, and undefined for anything else. */
export function textField(value: unknown): string | undefined {
  return isScalar(value) && value !== null ? String(value) : undefined;
}

/** Reads a field that holds prose, written as one value or as a list. */
export function prose(value: unknown): string {
  return [value]
    .flat()
    .flatMap((part) => textField(part) ?? [])
    .join(", ")
    .trim();
}

/** Accepts the ways in which authors write true: `true`, `"true"`, `yes`, `on` and `1`. */
export function isYes(value: unknown): boolean {
  return /^(true|yes|on|1)$/i.test(textField(value) ?? "");
}

export function isScalar(value: unknown): boolean {
  return value === null || ["string", "number", "boolean"].includes(typeof value);
}
