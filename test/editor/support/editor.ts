import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Locator, type Page } from "playwright-core";
import { startCodeServer } from "./code-server";

/** How long anything may take to appear. Only a failing test waits this long, so it can suit the slowest machine. */
export const PATIENCE = Number(process.env.EDITOR_PATIENCE_MS ?? 90_000);
const RETRY_MS = 10_000;

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
  "extensions.ignoreRecommendations": true,
  "remote.autoForwardPorts": false,
  "git.enabled": false,
  "editor.minimap.enabled": false,
  "terminal.integrated.gpuAcceleration": "off",
};

export interface EditorOptions {
  /** A folder or a `.code-workspace` file, from the home. The default is the scratch project. */
  open?: string;
  settings?: Record<string, unknown>;
  /** Opens the workspace in Restricted Mode. */
  untrusted?: boolean;
  viewport?: { width: number; height: number };
  scale?: number;
}

export type Editor = Awaited<ReturnType<typeof openEditor>>;

/** The packaged extension in a real editor, whose user lives in the scratch home. */
export async function openEditor(
  scratch: { root: string; home: string; cwd: string; env: NodeJS.ProcessEnv },
  options: EditorOptions = {},
) {
  const settings = { ...QUIET_SETTINGS, ...options.settings };
  const server = await startCodeServer(join(scratch.root, "editor"), scratch.env, {
    settings,
    workspaceTrust: options.untrusted ?? false,
  });
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  const page = await browser.newPage({
    viewport: options.viewport ?? { width: 1280, height: 900 },
    deviceScaleFactor: options.scale ?? 1,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  page.setDefaultTimeout(PATIENCE);
  const target = resolve(scratch.home, options.open ?? scratch.cwd);
  const kind = target.endsWith(".code-workspace") ? "workspace" : "folder";
  await page.goto(`${server.url}?${kind}=${encodeURIComponent(target)}`);
  const parts = workbench(page);
  await parts.statusBar.waitFor();
  return {
    ...parts,
    page,
    /** Changes the user's settings, through the probe extension: code-server misses edits to the file. */
    async configure(changes: object) {
      const request = join(scratch.home, "new-settings.json");
      writeFileSync(request, JSON.stringify(changes));
      await parts.run("Probe: Configure");
      for (const deadline = Date.now() + PATIENCE; existsSync(request) && Date.now() < deadline; ) await sleep(50);
    },
    /** The process id of the extension's child process, if it is running. */
    childPid() {
      const processes = execFileSync("ps", ["-A", "-ww", "-o", "pid=,pgid=,args="], { encoding: "utf8" });
      return Number(new RegExp(`^ *(\\d+) +${server.pid} .*dist/child\\.js`, "m").exec(processes)?.[1]) || undefined;
    },
    async close() {
      await browser.close();
      await server.stop();
    },
  };
}

function workbench(page: Page) {
  const quickInput = page.locator(".quick-input-widget");
  const input = quickInput.locator(".quick-input-box input");
  const rows = quickInput.locator(".monaco-list-row");
  const dialog = page.locator(".monaco-dialog-box");
  const toasts = page.locator(".notifications-toasts .notification-list-item");
  const hover = page.locator(".monaco-hover:visible");
  const treeRows = page.locator(".part.sidebar .monaco-list-row");
  const labelled = (name: string) => ({ has: page.locator(".label-name").getByText(name, { exact: true }) });

  const statusItem = (id: string) => page.locator(`.statusbar-item[id="skill-router.skill-router.${id}"]:visible`);
  const editorOf = (path: string) => page.locator(`.monaco-editor[data-uri$="${encodeURI(path)}"]`);

  /** Chooses a row of the open quick pick by its label. */
  const pick = (label: string) => rows.filter(labelled(label)).first().click();

  /** A view that is just opening can take the focus, which closes the palette again. */
  async function fromPalette(text: string, row: Locator) {
    for (const deadline = Date.now() + PATIENCE; ; ) {
      try {
        await page.keyboard.press("F1");
        await input.fill(text, { timeout: RETRY_MS });
        return await row.first().click({ timeout: RETRY_MS });
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  }

  /** Runs a command from the palette, by its full title. */
  const run = (title: string) => fromPalette(`>${title}`, rows.filter(labelled(title)));

  return {
    quickInput,
    input,
    rows,
    dialog,
    toasts,
    treeRows,
    pick,
    run,
    statusItem,
    editorOf,
    statusBar: statusItem("listing"),
    row: (name: string) => rows.filter(labelled(name)),
    activeTab: page.locator(".editor-group-container.active .tab.active"),
    /** The page of the one webview that is showing. */
    webview: page.frameLocator("iframe.webview.ready").frameLocator("#active-frame"),
    treeRow: (name: string) => treeRows.filter(labelled(name)),
    rowLabels: () => inListOrder(rows),
    treeLabels: () => inListOrder(treeRows),
    /** Presses a button of the open modal dialog, such as a plan's preview. */
    answer: (button: string) => dialog.getByRole("button", { name: button, exact: true }).click(),
    toast: (text: string | RegExp) => toasts.filter({ hasText: text }).first(),
    toastButton: (name: string) => toasts.getByRole("button", { name, exact: true }).first().click(),
    async clearToasts() {
      if ((await toasts.count()) > 0) await run("Notifications: Clear All Notifications");
    },
    /** Right-clicks a row of the tree and chooses from its menu. */
    async menu(name: string, item: string) {
      await treeRows.filter(labelled(name)).first().click({ button: "right" });
      await page.getByRole("menuitem", { name: item, exact: true }).hover();
      await page.keyboard.press("Enter");
    },
    hover,
    /** Hovers until a tooltip shows, since a redraw closes one, and gives its text. */
    async tooltipOf(target: Locator) {
      await page.mouse.move(0, 0);
      await target.hover();
      return hover
        .first()
        .innerText({ timeout: RETRY_MS / 2 })
        .catch(() => "");
    },
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    async openFile(path: string) {
      await fromPalette(path, rows.filter(labelled(basename(path))));
      await editorOf(path).locator(".view-lines").click();
    },
  };
}

/** The editor recycles a list's rows, so their order in the page means nothing. */
function inListOrder(rows: Locator): Promise<string[]> {
  return rows.evaluateAll((elements) =>
    elements
      .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
      .map((row) => row.querySelector(".label-name")?.textContent?.trim() ?? ""),
  );
}
