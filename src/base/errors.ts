/** A failure that the user can act on. Front ends show its message alone, with no stack. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Something wrong with one file or folder. It costs that one thing, never the scan. */
export interface Problem {
  path: string;
  message: string;
}
