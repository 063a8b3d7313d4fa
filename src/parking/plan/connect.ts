import { delimiter, join } from "node:path";
import { expandPath, shortPath, skrtPath } from "../../base/host";
import { runsLauncher } from "../../edits/change";
import { isTaken } from "../../edits/moves";
import { findLapses } from "../drift";
import { forwarder } from "../install/launcher";
import { agentsOf } from "./plan";
import type { Planner } from "./planner";

/** Connects, and brings our record and the files back into agreement. */
export async function planConnect(
  planner: Planner,
  ids: string[] | undefined,
  only: "connected" | "all",
): Promise<void> {
  const connected = planner.state.claims.flatMap(agentsOf).filter((id) => !ids?.length || ids.includes(id));
  const views = only === "all" || connected.length > 0 ? await planner.chosen(only === "all" ? ids : connected) : [];
  for (const view of views) {
    const claims = planner.state.claims.filter((claim) => agentsOf(claim).includes(view.agent.id));
    if (only === "all" || claims.some(({ kind }) => kind === "hook")) planner.connect(view);
    const planned = new Set(planner.steps.map(({ claim }) => claim.key));
    const lapses = await planner.attempt(view.agent.id, () => findLapses(planner.state.claims, view.agent.id));
    for (const { claim, kind } of lapses ?? []) {
      if (planned.has(claim.key)) continue;
      // A router skill that was not just planned again has given its place to a skill of the user's.
      if (kind === "lost" && claim.kind !== "router") planner.add(claim);
      else planner.remove(claim);
    }
  }
}

export function planCommand(planner: Planner, typed: string | undefined): void {
  const { host, context } = planner;
  const usual = host.platform === "win32" ? "~/AppData/Local/Microsoft/WindowsApps" : "~/.local/bin";
  const folder = expandPath(host, typed ?? usual);
  const { name, text } = forwarder(host);
  const file = join(folder, name);
  const isFree = !isTaken(file) || runsLauncher(context.reader.text(file) ?? "");
  planner.add({
    kind: "command",
    key: `command ${file}`,
    changes: isFree ? [{ kind: "file", file, text, executable: true }] : [],
  });
  const searched = (host.env.PATH ?? host.env.Path ?? "").split(delimiter);
  if (!isFree)
    planner.notes.add(
      `${shortPath(host, file)} is another program, and stays. Put ${shortPath(host, skrtPath(host, "bin"))} first on your PATH instead.`,
    );
  else if (!searched.includes(folder))
    planner.notes.add(`Add ${shortPath(host, folder)} to your PATH if it is not there.`);
}
