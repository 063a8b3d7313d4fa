import { UserError } from "../base/errors";
import { type JsonObject, parseObject } from "../base/json";
import { readIfPresent } from "../base/read-file";

const FORMAT = 1;

/** Throws on a damaged or newer file. */
export function readState(path: string): JsonObject | undefined {
  return parseLoosely(path, readIfPresent(path));
}

/** Edits atomically, under a lock, and never overwrites a damaged or newer file. `undefined` stands for "no file". */
export async function updateState(
  path: string,
  change: (state: JsonObject | undefined) => object | undefined,
): Promise<void> {
  const { updateFile } = await import("../edits/update-file");
  await updateFile(path, (text) => {
    const state = change(parseLoosely(path, text));
    return state && `${JSON.stringify({ format: FORMAT, ...state }, null, 2)}\n`;
  });
}

/** Throws on a newer file, and with `advice` on a damaged one. A file for which `check` throws counts as damaged. */
export function parseState<State>(
  path: string,
  text: string,
  check: (stored: JsonObject) => State,
  advice: string,
  newest = FORMAT,
): State {
  let format: unknown;
  try {
    const stored = parseObject(path, text);
    format = stored.format;
    if (typeof format === "number" && format >= 1 && format <= newest) return check(stored);
  } catch {
    // The failure is reported below, like a missing format.
  }
  if (Number(format) > newest) throw new UserError(`${path} was written by a newer skrt. Update skrt to go on.`);
  throw new UserError(`${path} is damaged, so it is left alone. ${advice}`);
}

function parseLoosely(path: string, text: string | undefined): JsonObject | undefined {
  return text?.trim() ? parseState(path, text, (stored) => stored, "Fix or delete it.") : undefined;
}
