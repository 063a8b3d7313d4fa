import { text } from "node:stream/consumers";
import type { Host } from "../base/host";
import { spawnSkrt } from "../base/spawn-skrt";
import type { HookRequest, Offer } from "./choose";

/** The child is detached: if the hook gives up on it, it still finishes its one answer, and the caches with it. */
export async function askChild(host: Host, request: HookRequest): Promise<Offer[]> {
  const { stdin, stdout } = spawnSkrt(host, ["hook", "--child"], { cwd: host.home, stdio: ["pipe", "pipe", "ignore"] });
  stdin?.on("error", () => {}).end(JSON.stringify({ cwd: host.cwd, request }));
  return JSON.parse((stdout && (await text(stdout))) || "[]");
}
