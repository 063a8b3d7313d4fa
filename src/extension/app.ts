import type * as vscode from "vscode";
import type { Indexing } from "./indexing";
import type { LibraryClient } from "./library-client";
import type { OverviewModel } from "./overview-model";

/** What every feature is given. */
export interface App {
  context: vscode.ExtensionContext;
  library: LibraryClient;
  model: OverviewModel;
  indexing: Indexing;
}
