import { type JsonObject, parseObject } from "./config-json";
import { UserError } from "./errors";
import { readIfPresent } from "./read-file";
import { updateFile } from "./update-file";

const FORMAT = 1;

/** Throws on a damaged or newer file. */
export function readState(path: string): JsonObject | undefined {
  return parseState(path, readIfPresent(path));
}

/** A locked, atomic edit that never overwrites a damaged or newer file. `undefined` stands for "no file". */
export function updateState(
  path: string,
  change: (state: JsonObject | undefined) => object | undefined,
): Promise<void> {
  return updateFile(path, (text) => {
    const state = change(parseState(path, text));
    return state && `${JSON.stringify({ format: FORMAT, ...state }, null, 2)}\n`;
  });
}

function parseState(path: string, text: string | undefined): JsonObject | undefined {
  if (!text?.trim()) return undefined;
  const state = parseObject(path, text);
  if (state.format === FORMAT) return state;
  throw new UserError(
    `${path} is damaged or comes from a newer Skill Router. Update Skill Router, or delete the file.`,
  );
}
