import { type Editor, type FileChange, runsLauncher, type Scaffold, type SettingChange } from "./change";
import { JsonSettings } from "./json-settings";

export type Edit = SettingChange | FileChange;

type OpenEditor = (stored: string | undefined, scaffolds: Scaffold[]) => Editor<Edit>;

/** How to open the file of `edit`. The TOML library is large, and only one agent needs it. */
export async function editorFor(edit: Edit): Promise<OpenEditor> {
  if (edit.kind === "file") return wholeFile;
  if (edit.syntax !== "toml") return (stored, scaffolds) => new JsonSettings(edit, stored, scaffolds);
  const { tomlSettings } = await import("./toml-settings");
  return (stored, scaffolds) => tomlSettings(edit, stored, scaffolds);
}

function wholeFile(stored: string | undefined): Editor<FileChange> {
  let text = stored;
  return {
    has: () => runsLauncher(text ?? ""),
    add(change) {
      const earlier = text;
      text = change.text;
      return { ...change, earlier };
    },
    remove(change) {
      // Once the user has written in it, it is theirs to delete.
      if (text?.replaceAll("\r\n", "\n") !== change.text.replaceAll("\r\n", "\n")) return undefined;
      text = change.earlier;
      return change;
    },
    text: () => text,
  };
}
