import { type Editor, type FileChange, runsLauncher, type Scaffold, type SettingChange } from "./change";
import { JsonSettings } from "./json-settings";

export type Edit = SettingChange | FileChange;

type OpenEditor = (stored: string | undefined, scaffolds: Scaffold[]) => Editor<Edit>;

/**
 * Returns the editor for the file of `edit`. The TOML library is loaded on demand, because it is large and only one
 * agent needs it.
 */
export async function editorFor(edit: Edit): Promise<OpenEditor> {
  if (edit.kind === "file") return wholeFile;
  if (edit.syntax !== "toml") return (stored, scaffolds) => new JsonSettings(edit, stored, scaffolds);
  const { tomlSettings } = await import("./toml-settings");
  return (stored, scaffolds) => tomlSettings(edit, stored, scaffolds);
}

function wholeFile(stored: string | undefined): Editor<FileChange> {
  let text = stored;
  const holds = (other?: string) =>
    text !== undefined && text.replaceAll("\r\n", "\n") === other?.replaceAll("\r\n", "\n");
  return {
    has: (change) => holds(change.text) || (runsLauncher(text ?? "") && !holds(change.supersedes)),
    add(change) {
      const earlier = text;
      text = change.text;
      return { ...change, earlier };
    },
    remove(change) {
      // A file that the user has edited is left for them to delete.
      if (!holds(change.text) && !holds(change.supersedes)) return undefined;
      const removed = { ...change, text: text ?? change.text };
      text = change.earlier;
      return removed;
    },
    text: () => text,
  };
}
