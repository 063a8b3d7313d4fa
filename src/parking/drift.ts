import { existsSync } from "node:fs";
import { isTaken } from "./moves";
import { type Claim, isParking } from "./plan";
import { Draft } from "./rehearsal";

/**
 * How a claim differs from the files now. `lost`: its changes are missing, and should be made again. `switched`: the
 * user took it back by hand. `deleted`: its skill is gone.
 */
export interface Lapse {
  claim: Claim;
  kind: "lost" | "switched" | "deleted";
}

/** For the claims of one agent. Throws if a file does not parse. */
export async function findLapses(claims: readonly Claim[]): Promise<Lapse[]> {
  const draft = new Draft();
  const standing = new Map<Claim, boolean[]>();
  for (const claim of claims) {
    const made: boolean[] = [];
    for (const change of claim.changes) made.push(await draft.has(change));
    standing.set(claim, made);
  }
  const isSwitch = (claim: Claim) => claim.kind === "parked" || claim.kind === "disabled" || claim.kind === "plugin";
  const switches = claims.filter(isSwitch);
  const hookLost = claims.some((claim) => claim.kind === "hook" && standing.get(claim)?.includes(false));
  // A program that replaces the settings file, as cc-switch does, takes all at once. A person takes one at a time.
  const wiped = switches.every((claim) => !standing.get(claim)?.[0]) && (hookLost || switches.length > 1);

  const lapses: Lapse[] = [];
  for (const [claim, made] of standing) {
    const [first] = claim.changes;
    const moves = claim.changes.filter((change) => change.kind === "move");
    if ("path" in claim && !existsSync(claim.path) && !moves.some(({ from }) => isTaken(from)))
      lapses.push({ claim, kind: "deleted" });
    else if (!made.includes(false)) continue;
    else if (isSwitch(claim) && first && !made[0]) {
      // Making the change again would replace this value, and the user chose it.
      const redone = await draft.add(first);
      const overwritten =
        redone?.kind === "key" &&
        first.kind === "key" &&
        redone.earlier !== undefined &&
        redone.earlier !== first.earlier;
      lapses.push({ claim, kind: wiped && !overwritten ? "lost" : "switched" });
    } else
      lapses.push({
        claim,
        kind: isParking(claim) && moves.length > 0 && !moves.some(({ to }) => isTaken(to)) ? "switched" : "lost",
      });
  }
  return lapses;
}
