/** A failure that the user can act on. Front ends show its message alone, with no stack. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** A problem with one file or folder. The scan skips that one thing and goes on. */
export interface Problem {
  path: string;
  message: string;
}
