import { spawn } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Host } from "../../store/host";
import type { Candidate, Question } from "./choose";

/** The child is detached: if the hook gives up on it, it still finishes its one answer, and the caches with it. */
export async function askChild(host: Host, question: Question): Promise<Candidate[]> {
  const child = spawn(host.execPath, [join(host.installDir, "skrt.js"), "hook", "--child"], {
    cwd: host.home,
    env: { ...host.env, ELECTRON_RUN_AS_NODE: "1" },
    stdio: ["pipe", "pipe", "ignore"],
    detached: true,
    windowsHide: true,
  });
  child.on("error", () => {});
  child.stdin.on("error", () => {}).end(JSON.stringify({ cwd: host.cwd, question }));
  return JSON.parse((await text(child.stdout)) || "[]");
}
