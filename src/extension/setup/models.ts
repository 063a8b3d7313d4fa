import * as vscode from "vscode";
import type { App } from "../app";
import { confirm, inform, warn, whileBusy } from "../notices";
import { quickPickText } from "../plain-text";
import { askFolder } from "./folders";

export async function chooseModel({ library, model }: App): Promise<void> {
  const { embedder } = await library.call("readSettings");
  const choices = {
    multilingual: "Requests and skills in any language",
    minilm: "Smaller and quicker, for English",
    off: "Keywords alone",
  };
  const items = Object.entries(choices).map(([label, detail]) => {
    return { label, detail, description: label === embedder ? "current" : "" };
  });
  const own = {
    label: "A model folder…",
    detail: "Laid out for Transformers.js",
    description: embedder in choices ? "" : quickPickText(embedder),
  };
  const choice = await vscode.window.showQuickPick([...items, own], { title: "Choose the local model" });
  const chosen = choice === own ? await askFolder("Use this model") : choice?.label;
  if (!chosen) return;
  await library.call("setEmbedder", chosen);
  await model.refresh();
}

const TITLE = "Set up a provider";

/** This takes the same steps as `skrt provider setup`, and writes the same files. */
export async function setUpProvider({ library, model, indexing }: App): Promise<void> {
  const services = await library.call("providerChoices");
  const inUse = (await model.complete()).provider;
  const current = (endpoint?: string) => (endpoint === inUse ? "current" : undefined);
  const choice = await vscode.window.showQuickPick(
    [
      { label: "None", description: current(undefined), detail: "Everything stays on this machine", preset: undefined },
      ...services.map((preset) => {
        return { label: preset.service, description: current(preset.endpoint), detail: preset.endpoint, preset };
      }),
      {
        label: "Another endpoint…",
        detail: "Any that is OpenAI-compatible",
        preset: { endpoint: inUse ?? "", models: [] },
      },
    ],
    { title: TITLE, placeHolder: "Who should rank requests, besides the bundled model?" },
  );
  if (!choice) return;
  if (!choice.preset) {
    await library.call("setProvider", "local");
    inform("Requests are ranked on this machine alone.");
    return model.refresh();
  }

  const endpoint = await ask({ prompt: "The endpoint's address", value: choice.preset.endpoint });
  if (!endpoint) return;
  const suggested = await library.call("planSetup", { endpoint });
  const known = choice.preset.models.length > 0 ? `, such as ${choice.preset.models.join(", ")}` : "";
  const embeddingModel = await ask({ prompt: `The embedding model${known}`, value: suggested.model });
  if (!embeddingModel) return;
  const { needsKey, hasKey, disclosure } = await library.call("planSetup", { endpoint, model: embeddingModel });
  const optional = hasKey
    ? " Leave it empty to keep the one you have."
    : needsKey
      ? ""
      : " Leave it empty if none is needed.";
  const key = await ask({
    prompt: `The API key, to be stored in ~/.skrt/credentials.${optional}`,
    password: true,
    validateInput: (typed) => (optional === "" && typed.trim() === "" ? "This service needs a key." : undefined),
  });
  if (key === undefined || !(await confirm("Use this provider?", [disclosure], "Test and save"))) return;

  const saving = library.call("setupProvider", { endpoint, model: embeddingModel, key });
  const { tested, warnings } = await whileBusy("Testing the provider", saving);
  for (const warning of warnings) warn(warning);
  void model.refresh();
  if (!tested) return;
  inform("The provider is set up, for skrt, the chat tool and the cloud button in Route skill.");
  await indexing.withProvider();
}

async function ask(options: vscode.InputBoxOptions): Promise<string | undefined> {
  // People leave the window to copy a key.
  return vscode.window.showInputBox({ title: TITLE, ignoreFocusOut: true, ...options });
}
