/** A scalar as text; a list, a map or nothing gives `undefined`. */
export function textField(value: unknown): string | undefined {
  return isScalar(value) && value !== null ? String(value) : undefined;
}

/** A field that holds prose, written as one value or as a list. */
export function prose(value: unknown): string {
  return [value]
    .flat()
    .flatMap((part) => textField(part) ?? [])
    .join(", ")
    .trim();
}

/** `true`, `"true"`, `yes` and `1`, as authors write them. */
export function isYes(value: unknown): boolean {
  return /^(true|yes|on|1)$/i.test(textField(value) ?? "");
}

export function isScalar(value: unknown): boolean {
  return value === null || ["string", "number", "boolean"].includes(typeof value);
}
