// Skills come from strangers, and each surface of the editor gives meaning to different characters.

import { oneLine } from "../base/text";

/** Returns one printable line of at most `limit` characters. */
export function shortLine(text: string, limit = 300): string {
  const line = oneLine(text.slice(0, limit * 4));
  const characters = [...line];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : line;
}

/** In a quick pick `$(pwd)` would become an icon, and its tooltips are Markdown, which would fetch an image. */
export function quickPickText(text: string): string {
  return withoutLinks(shortLine(text)).replace(/\$\((?=[a-z0-9-]+(~[a-z]+)?\))/gi, "\\$(");
}

/** In notifications and dialogs, `[text](command:…)` would become a live link. A zero-width space prevents that. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** Escapes Markdown. Unlike `appendText`, it leaves spaces alone so that lines wrap, and bare addresses stay text. */
export function escapeMarkdown(text: string, limit?: number): string {
  return shortLine(text, limit).replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
