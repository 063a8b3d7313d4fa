import type { RowChoice } from "../../../library/display";
import type { PageMessage } from "../messages";

/** What the user has chosen. The editor keeps it while the tab is hidden and the page is gone. */
export interface Choices extends Required<RowChoice> {
  agent: string;
  search: string;
  /** The real paths of the ticked skills, by agent. */
  ticked: Record<string, string[]>;
  /** Whether the notes on the figures are open. */
  caveats: boolean;
}

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  getState(): Choices | undefined;
  setState(choices: Choices): void;
};

const editor = acquireVsCodeApi();
const DEFAULTS: Choices = {
  agent: "",
  search: "",
  only: "all",
  sort: "tokens",
  reversed: false,
  ticked: {},
  caveats: false,
};

export const choices: Choices = { ...DEFAULTS, ...editor.getState() };

export function choose(change: Partial<Choices>): void {
  editor.setState(Object.assign(choices, change));
}

export function send(message: PageMessage): void {
  editor.postMessage(message);
}
