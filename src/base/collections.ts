/** This is like `Map.groupBy`, which Node 20 lacks, except that an item may belong to several groups. */
export function groupBy<Item>(items: Iterable<Item>, keysOf: (item: Item) => readonly string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}

export function sum<T>(items: readonly T[], valueFor: (item: T) => number): number {
  return items.reduce((total, item) => total + valueFor(item), 0);
}

export function byCodeUnits(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Makes each result only when it is asked for, so that they need not all be in memory at once. */
export function* lazyMap<Item, Result>(items: Iterable<Item>, map: (item: Item) => Result): Generator<Result> {
  for (const item of items) yield map(item);
}
