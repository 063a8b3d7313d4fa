import * as vscode from "vscode";
import type { App } from "../app";
import { pickText } from "../plain-text";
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
    description: embedder in choices ? "" : pickText(embedder),
  };
  const choice = await vscode.window.showQuickPick([...items, own], { title: "Choose the local model" });
  const chosen = choice === own ? await askFolder("Use this model") : choice?.label;
  if (!chosen) return;
  await library.call("setEmbedder", chosen);
  await model.refresh();
}
