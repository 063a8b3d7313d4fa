import { type Trail, trailHolds } from "../skills/trail";
import type { Host } from "../store/host";
import type { Pack, Section } from "./pack";

/** The sections that tie a pack to the files that it was made from. */
export function trailSections({ paths, stamps, ...rest }: Trail): Record<string, Section> {
  return { trail: JSON.stringify(rest), paths: paths.join("\0"), stamps: Float64Array.from(stamps) };
}

export function isFresh(pack: Pack, host: Host): boolean {
  const stamps = pack.numbers("stamps", Float64Array);
  const paths = stamps.length > 0 ? pack.text("paths").split("\0") : [];
  return pack.has("trail") && trailHolds({ ...pack.json<Trail>("trail"), paths, stamps }, host.env);
}
