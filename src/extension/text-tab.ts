import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { describeStatus } from "../library/display";
import type { App } from "./app";
import { pickAgent } from "./choose-agent";
import { inform, whileBusy } from "./notices";

const SCHEME = "skill-router";
/** Plain text, whose lines the manifest sets to wrap. */
const LANGUAGE = "skill-router-text";

/** Opens a read-only tab. The editor keeps its text for as long as it is open. */
export async function showText(name: string, text: string): Promise<void> {
  const uri = vscode.Uri.from({ scheme: SCHEME, path: name, query: randomUUID() });
  const provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => (query === uri.query ? text : undefined),
  });
  try {
    await closeText(name);
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, LANGUAGE), {
      preview: false,
    });
  } finally {
    provider.dispose();
  }
}

export async function closeText(name: string): Promise<void> {
  const isIt = ({ input }: vscode.Tab) =>
    input instanceof vscode.TabInputText && input.uri.scheme === SCHEME && input.uri.path === name;
  const { tabGroups } = vscode.window;
  await tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs.filter(isIt)));
}

/** Shows the exact text that an agent is sent. */
export async function showListing({ library, model }: App, agent?: unknown): Promise<void> {
  const { agents } = await model.complete();
  const chosen = agents.find((each) => each.agent === agent) ?? (await pickAgent(agents, "Whose listing?"));
  if (!chosen) return;
  const text = await whileBusy("Reading the listing", library.call("listingText", chosen.agent));
  if (text === "") return inform(`${chosen.title} is sent no skills.`);
  await showText(`${chosen.title} listing`, text);
}

export async function showStatus({ library }: App): Promise<void> {
  await showText("Status", describeStatus(await whileBusy("Reading the status", library.call("readStatus"))));
}
