import type { Host } from "../../base/host";
import type { IndexOptions } from "../../library/indexing";

type Functions = typeof import("./routing-calls") & typeof import("./worker-calls");

export type CallName = keyof Functions;
/** A call's arguments, without the host, which the child supplies. */
export type Arguments<Name extends CallName> = Functions[Name] extends (host: Host, ...rest: infer Rest) => unknown
  ? Rest
  : never;
export type Result<Name extends CallName> = Awaited<ReturnType<Functions[Name]>>;

/** Sent by the extension. `projects` are the workspace's folders at that moment, the active one first. */
export interface Request {
  id: number;
  name: CallName;
  args: unknown[];
  projects: string[];
}

export type Reply =
  | { kind: "result"; id: number; value: unknown }
  /** `stack` is absent when the message alone tells the user what to do. */
  | { kind: "failure"; id: number; message: string; stack?: string }
  /** Sent after each batch while vectors are being made. */
  | ({ kind: "indexing" } & IndexProgress);

export type IndexRequest = Pick<IndexOptions, "force" | "provider">;

export interface IndexProgress {
  done: number;
  total: number;
}

/** The child's argument after it has died repeatedly: the native model is the likely cause. */
export const WITHOUT_MODEL = "--without-model";
