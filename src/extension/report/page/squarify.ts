export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/**
 * Divides a rectangle in proportion to the items' tokens, keeping the pieces near square: a strip along the shorter
 * side takes items for as long as that improves its worst piece.
 */
export function squarify<Item extends { tokens: number }>(
  items: readonly Item[],
  bounds: Rectangle,
): [Item, Rectangle][] {
  const sorted = items.toSorted((a, b) => b.tokens - a.tokens);
  const scale = (bounds.width * bounds.height) / sorted.reduce((sum, { tokens }) => sum + tokens, 0);
  const areaAt = (index: number) => (sorted[index]?.tokens ?? 0) * scale;
  const placed: [Item, Rectangle][] = [];
  let { x, y, width, height } = bounds;
  for (let first = 0, end = 1; first < sorted.length; first = end++) {
    const side = Math.min(width, height);
    const worst = (last: number, area: number) =>
      Math.max((side ** 2 * areaAt(first)) / area ** 2, area ** 2 / (side ** 2 * areaAt(last)));
    let area = areaAt(first);
    while (end < sorted.length && worst(end, area + areaAt(end)) <= worst(end - 1, area)) area += areaAt(end++);
    const thickness = area / side;
    const upright = width >= height;
    let along = upright ? y : x;
    for (const item of sorted.slice(first, end)) {
      const length = (item.tokens * scale) / thickness;
      const piece = upright
        ? { x, y: along, width: thickness, height: length }
        : { x: along, y, width: length, height: thickness };
      placed.push([item, piece]);
      along += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return placed;
}
