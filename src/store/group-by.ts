/** Like `Map.groupBy`, which Node 20 lacks, but an item may belong to several groups. */
export function groupBy<Item>(items: Iterable<Item>, keysOf: (item: Item) => readonly string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}
