import stringWidth from "string-width";

/** Pads text to a number of terminal columns. Longer text is kept whole, or cut with an ellipsis. */
export function fit(text: string, columns: number, longer: "keep" | "cut"): string {
  let shown = text;
  if (longer === "cut") {
    const characters = [...text.slice(0, 2 * columns)].slice(0, columns);
    shown = characters.join("");
    if (shown !== text || stringWidth(shown) > columns) {
      while (stringWidth(characters.join("")) >= columns) characters.pop();
      shown = `${characters.join("")}…`;
    }
  }
  return shown + " ".repeat(Math.max(columns - stringWidth(shown), 0));
}
