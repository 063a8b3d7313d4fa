import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { messageOf, UserError } from "../../base/errors";
import type { Reply, Request } from "./messages";
import * as routingCalls from "./routing-calls";
import { hostFor } from "./workspace";

// The main thread only routes and embeds, because onnxruntime is not safe in a worker. Everything else runs in a
// worker thread of this same file, so that no keystroke waits for a transcript scan or a plan.
if (isMainThread) serveExtension();
else serveAsWorker();

function serveExtension(): void {
  const send = (reply: Reply) => process.connected && process.send?.(reply);
  const worker = new Worker(__filename).on("message", send);
  process.on("message", async (request: Request) => {
    if (request.name in routingCalls) send(await answer(routingCalls, request));
    else worker.postMessage(request);
  });
  process.on("disconnect", () => process.exit());
}

function serveAsWorker(): void {
  parentPort?.on("message", async (request: Request) => {
    parentPort?.postMessage(await answer(await import("./worker-calls"), request));
  });
}

async function answer(calls: object, { id, name, args, projects }: Request): Promise<Reply> {
  try {
    return { kind: "result", id, value: await Reflect.get(calls, name)(hostFor(projects), ...args) };
  } catch (error) {
    const stack = error instanceof Error && !(error instanceof UserError) ? error.stack : undefined;
    return { kind: "failure", id, message: messageOf(error), stack };
  }
}
