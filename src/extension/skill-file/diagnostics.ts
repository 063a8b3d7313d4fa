import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { groupBy } from "../../base/collections";
import { count } from "../../base/text";
import type { CheckReport, Finding, Fix } from "../../library/check";
import type { App } from "../app";
import { inform, showErrorOnce, whileBusy } from "../notices";
import { serial } from "../serial";

const BOM = "\uFEFF";
/** A check waits for a pause in typing, so that half a word is not underlined. */
const SETTLE_MS = 250;

/** The pattern matches any letter case, because a wrong case is among the things that we report. */
export const SKILL_FILES = { scheme: "file", pattern: "**/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]" };

/** The findings of `skrt check` for each open skill file, as it stands in the editor, with their fixes. */
export class SkillDiagnostics implements vscode.CodeActionProvider {
  private readonly collection = vscode.languages.createDiagnosticCollection("skrt");
  private readonly checked = new WeakMap<vscode.TextDocument, { version: number; findings: Finding[] }>();
  /** The findings for the files as saved, once the user has asked for them all. An open file's own replace them. */
  private saved?: Map<string, Finding[]>;
  private readonly recheckAll = serial(() => this.checkSaved().then(() => {}, showErrorOnce));
  private readonly checkOpenFiles = serial(() => this.checkEach().catch(showErrorOnce));
  private readonly subscriptions: vscode.Disposable;
  private published = new Map<string, Finding[]>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly app: App) {
    const { workspace, languages, CodeActionKind } = vscode;
    this.subscriptions = vscode.Disposable.from(
      this.collection,
      workspace.onDidOpenTextDocument((document) => this.schedule(document, 0)),
      workspace.onDidChangeTextDocument(({ document }) => this.schedule(document, SETTLE_MS)),
      workspace.onDidSaveTextDocument((document) => this.schedule(document, 0)),
      workspace.onDidCloseTextDocument((document) => isSkillFile(document) && this.publish()),
      app.model.onScan(() => (this.saved ? this.recheckAll() : this.checkOpenFiles())),
      languages.registerCodeActionsProvider(SKILL_FILES, this, { providedCodeActionKinds: [CodeActionKind.QuickFix] }),
    );
  }

  /** Fills the Problems panel with the findings for every installed skill, and keeps them up to date from then on. */
  async checkAll(): Promise<void> {
    const { skills, problems } = await whileBusy("Checking skills", this.checkSaved());
    if (problems.length === 0) inform(`No problems in ${count(skills, "skill")}.`);
    else await vscode.commands.executeCommand("workbench.actions.view.problems");
  }

  async provideCodeActions(document: vscode.TextDocument, range: vscode.Range): Promise<vscode.CodeAction[]> {
    if (this.checked.get(document)?.version !== document.version) await this.checkOpenFiles();
    const checked = this.checked.get(document);
    // A fix's offsets hold only for the text that was checked.
    if (checked?.version !== document.version) return [];
    const inRange = checked.findings.filter(({ line }) => line - 1 >= range.start.line && line - 1 <= range.end.line);
    // One edit can fix several findings, such as a name that is malformed and also differs from its folder.
    return [...groupBy(inRange, ({ fix }) => (fix ? [JSON.stringify(fix)] : [])).values()].flatMap((findings) => {
      const fix = findings[0]?.fix;
      if (!fix) return [];
      const action = new vscode.CodeAction(fix.title, vscode.CodeActionKind.QuickFix);
      return Object.assign(
        action,
        { diagnostics: findings.map(diagnosticOf), isPreferred: true },
        howToApply(document, fix),
      );
    });
  }

  /** The editor keeps a byte order mark out of the text, so only the file itself can lose it. */
  async removeBom(uri: vscode.Uri): Promise<void> {
    const document = await vscode.workspace.openTextDocument(uri);
    if (document.isDirty && !(await document.save())) return;
    const bytes = Buffer.from(await vscode.workspace.fs.readFile(uri));
    const mark = Buffer.from(BOM);
    if (bytes.subarray(0, mark.length).equals(mark))
      await vscode.workspace.fs.writeFile(uri, bytes.subarray(mark.length));
    // Unless the file is reopened as plain UTF-8, the next save would put the mark back.
    await vscode.workspace.openTextDocument(uri, { encoding: "utf8" });
    await this.checkOpenFiles();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private schedule(document: vscode.TextDocument, delay: number): void {
    if (!isSkillFile(document)) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.checkOpenFiles, delay);
  }

  private async checkEach(): Promise<void> {
    for (const document of vscode.workspace.textDocuments.filter(isSkillFile)) {
      const { uri, version } = document;
      const findings = await this.app.library.call("checkText", uri.fsPath, bomOf(document) + document.getText());
      if (document.isClosed || document.version !== version) continue;
      this.checked.set(document, { version, findings });
    }
    this.publish();
  }

  private async checkSaved(): Promise<CheckReport> {
    const report = await this.app.library.call("checkSkills");
    this.saved = groupBy(report.problems, ({ file }) => [vscode.Uri.file(file).toString()]);
    await this.checkOpenFiles();
    return report;
  }

  /** Only files whose findings differ are set, because setting one closes its quick fixes. */
  private publish(): void {
    const wanted = new Map(this.saved);
    for (const document of vscode.workspace.textDocuments) {
      const checked = !document.isClosed && this.checked.get(document);
      if (checked) wanted.set(document.uri.toString(), checked.findings);
    }
    for (const uri of new Set([...this.published.keys(), ...wanted.keys()])) {
      const findings = wanted.get(uri);
      if (!isDeepStrictEqual(findings, this.published.get(uri)))
        this.collection.set(vscode.Uri.parse(uri), findings?.map(diagnosticOf));
    }
    this.published = wanted;
  }
}

function isSkillFile({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === "file" && basename(uri.fsPath).toLowerCase() === "skill.md";
}

function bomOf(document: vscode.TextDocument): string {
  return document.encoding === "utf8bom" ? BOM : "";
}

function diagnosticOf({ line, column, endColumn, message, severity, code }: Finding): vscode.Diagnostic {
  const range = new vscode.Range(line - 1, column - 1, line - 1, endColumn - 1);
  const { Error: error, Warning: warning } = vscode.DiagnosticSeverity;
  return Object.assign(new vscode.Diagnostic(range, message, { error, warning }[severity]), { source: "skrt", code });
}

function howToApply(document: vscode.TextDocument, fix: Fix): Pick<vscode.CodeAction, "edit" | "command"> {
  const { uri } = document;
  const edit = new vscode.WorkspaceEdit();
  const hidden = bomOf(document).length;
  if ("rename" in fix) {
    edit.renameFile(uri, vscode.Uri.file(fix.rename));
  } else if (fix.start < hidden) {
    return { command: { title: fix.title, command: "skillRouter.removeBom", arguments: [uri] } };
  } else {
    const range = new vscode.Range(document.positionAt(fix.start - hidden), document.positionAt(fix.end - hidden));
    edit.replace(uri, range, fix.text);
  }
  return { edit };
}
