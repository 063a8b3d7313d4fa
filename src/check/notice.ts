import type { Fix } from "./finding";
import type { Span } from "./skill-text";

/** Something seen in a skill's text, before we know which agents mind. */
export interface Notice {
  /** Where this is one of the agents' `Fault`s, those with that fault are the ones affected. */
  code: string;
  message: string;
  span: Span;
  /** Whether it breaks a rule that the Agent Skills specification sets for every skill. */
  required?: boolean;
  fix?: Fix;
}

export function replace(title: string, { start, end }: Span, text: string): Fix {
  return { title, start, end, text };
}
