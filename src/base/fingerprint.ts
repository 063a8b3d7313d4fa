/**
 * A 52-bit hash. Loading `node:crypto` would cost a query more than all of its hashing.
 * Stored use counts name their uses by it, so it must never change.
 */
export function fingerprint(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ low, 0x2c1b3c6d);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** A file name for the cache that these parts identify. */
export function cacheName(parts: readonly string[]): string {
  return fingerprint(parts.join("\0")).toString(36);
}
