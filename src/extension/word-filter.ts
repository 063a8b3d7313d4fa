/** Tells whether some texts hold, between them, every word of `filter`. The report's page uses it too. */
export function wordFilter(filter: string): (...texts: string[]) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => {
    const text = words.length > 0 ? texts.join("\n").toLowerCase() : "";
    return words.every((word) => text.includes(word));
  };
}
