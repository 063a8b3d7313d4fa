import { codeOf } from "../base/errors";

/** How long a file may stay in use. The wait blocks the thread, so it must be well within the time in which a lock expires. */
const MAX_WAIT_MS = 2000;
const PAUSE_MS = 15;
/** Windows gives the same codes for a file that is in use and for one that may not be changed. */
const IN_USE = ["EPERM", "EACCES", "EBUSY"];

/**
 * Repeats `change` until no other process is in its way. Windows does not replace a file, or rename its folder, while it
 * is open, and agents, hooks and virus scanners open ours for a moment all the time.
 */
export function whenNotInUse<T>(change: () => T): T {
  for (const started = Date.now(); ; ) {
    try {
      return change();
    } catch (error) {
      const isInUse = process.platform === "win32" && IN_USE.includes(codeOf(error) ?? "");
      if (!isInUse || Date.now() - started > MAX_WAIT_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}
