import { type ChildProcess, fork } from "node:child_process";
import { dirname } from "node:path";
import { UserError } from "../base/errors";
import {
  type Arguments,
  type CallName,
  type IndexProgress,
  type Reply,
  type Request,
  type Result,
  WITHOUT_MODEL,
} from "./child/messages";

export interface LibraryOptions {
  /** The built `child.js`. */
  script: string;
  env: NodeJS.ProcessEnv;
  projects(): string[];
  log(line: string): void;
  onIndexing(progress: IndexProgress): void;
  /** This is called when the child has died, unless it dies so often that a new one would be pointless. */
  onCrash(): void;
}

interface Pending {
  request: Request;
  triesLeft: number;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** This many crashes within the window mean that something is wrong, and not that someone ended a process. */
const REPEATED_CRASHES = 3;
const CRASH_WINDOW_MS = 60_000;

/** The library, in one child process that starts on the first call and again whenever it has died. */
export class LibraryClient {
  private child?: ChildProcess;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private crashes: number[] = [];
  private withoutModel = false;

  constructor(private readonly options: LibraryOptions) {}

  /** Survives the child's crash by asking the next one. The last try is made without the model. */
  call<Name extends CallName>(name: Name, ...args: Arguments<Name>): Promise<Result<Name>> {
    return this.request(name, args, REPEATED_CRASHES + 1);
  }

  /** Calls without retrying, for a change that must not be made twice. */
  callOnce<Name extends CallName>(name: Name, ...args: Arguments<Name>): Promise<Result<Name>> {
    return this.request(name, args, 1);
  }

  /** Returns the model another chance after repeated crashes. */
  retryModel(): void {
    if (!this.withoutModel) return;
    this.withoutModel = false;
    this.crashes = [];
    this.child?.kill();
  }

  dispose(): void {
    const child = this.child;
    this.child = undefined;
    this.pending.clear();
    if (child?.connected) child.disconnect();
  }

  private request<Name extends CallName>(name: Name, args: unknown[], tries: number): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      const request = { id: ++this.lastId, name, args, projects: this.options.projects() };
      const pending = { request, triesLeft: tries, resolve, reject } as Pending;
      this.pending.set(request.id, pending);
      this.send(pending);
    });
  }

  private send(pending: Pending): void {
    pending.triesLeft--;
    this.child ??= this.start();
    // A send fails only when the child is gone, and its exit deals with that.
    this.child.send?.(pending.request, () => {});
  }

  private start(): ChildProcess {
    const { script, env, log } = this.options;
    const child = fork(script, this.withoutModel ? [WITHOUT_MODEL] : [], {
      // The child does not start in the project's folder, where Windows would look for programs first.
      cwd: dirname(script),
      env: { ...env, ELECTRON_RUN_AS_NODE: "1", ORT_DISABLE_TELEMETRY: "1" },
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    child.stderr?.setEncoding("utf8").on("data", log);
    child.on("message", (reply: Reply) => this.receive(reply));
    child.on("error", (error) => this.recover(child, error.message));
    child.on("exit", (code, signal) => this.recover(child, signal ?? `exit code ${code}`));
    return child;
  }

  private receive(reply: Reply): void {
    if (reply.kind === "indexing") {
      this.options.onIndexing(reply);
      return;
    }
    const pending = this.pending.get(reply.id);
    this.pending.delete(reply.id);
    if (reply.kind === "result") pending?.resolve(reply.value);
    else if (reply.stack) pending?.reject(Object.assign(new Error(reply.message), { stack: reply.stack }));
    else pending?.reject(new UserError(reply.message));
  }

  private recover(child: ChildProcess, cause: string): void {
    if (child !== this.child) return;
    this.child = undefined;
    this.options.log(`The background process stopped (${cause}).`);
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_WINDOW_MS), now];
    this.withoutModel ||= this.crashes.length >= REPEATED_CRASHES;
    for (const [id, pending] of this.pending) {
      if (pending.triesLeft > 0) {
        this.send(pending);
      } else {
        this.pending.delete(id);
        pending.reject(new Error(`The background process stopped (${cause}) before it finished. Try again.`));
      }
    }
    if (this.crashes.length <= REPEATED_CRASHES) this.options.onCrash();
  }
}
