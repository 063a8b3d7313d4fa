import * as vscode from "vscode";
import { messageOf, UserError } from "../base/errors";
import { shortLine, withoutLinks } from "./plain-text";

let channel: vscode.LogOutputChannel | undefined;
const shownOnce = new Set<string>();

/** The editor keeps this on disk, so no request, transcript text or key goes in it. */
export function log(): vscode.LogOutputChannel {
  channel ??= vscode.window.createOutputChannel("Skill Router", { log: true });
  return channel;
}

type Buttons = Record<string, () => unknown>;

export function inform(message: string, buttons: Buttons = {}): void {
  notify(vscode.window.showInformationMessage, message, buttons);
}

export function warn(message: string, buttons: Buttons = {}): void {
  notify(vscode.window.showWarningMessage, message, buttons);
}

export function warnOnce(message: string, buttons: Buttons = {}): void {
  if (!shownOnce.has(message)) warn(message, buttons);
  shownOnce.add(message);
}

export function showError(error: unknown): void {
  const expected = error instanceof UserError;
  if (!expected) log().error(error instanceof Error ? error : String(error));
  notify(vscode.window.showErrorMessage, messageOf(error), expected ? {} : { "Show log": () => log().show() });
}

/** Background work may fail the same way each time it runs, so each of its errors is shown only once. */
export function showErrorOnce(error: unknown): void {
  if (!shownOnce.has(messageOf(error))) showError(error);
  shownOnce.add(messageOf(error));
}

/** Asks a modal question. Returns the button pressed, or undefined on Cancel. */
export async function confirm(question: string, lines: string[], ...buttons: string[]): Promise<string | undefined> {
  const detail = withoutLinks(lines.join("\n"));
  return vscode.window.showInformationMessage(withoutLinks(question), { modal: true, detail }, ...buttons);
}

export async function whileBusy<T>(title: string, work: Promise<T>): Promise<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => work);
}

function notify(
  show: (message: string, ...buttons: string[]) => Thenable<string | undefined>,
  message: string,
  buttons: Buttons,
): void {
  Promise.resolve(show(withoutLinks(shortLine(message, 900)), ...Object.keys(buttons)))
    .then((pressed) => pressed && buttons[pressed]?.())
    .catch(showError);
}
