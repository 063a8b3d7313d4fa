import { basename } from "node:path";
import type { Locator, Page } from "playwright-core";

/** How long anything may take to appear. Only a failing test waits this long, so it can suit the slowest machine. */
export const PATIENCE = Number(process.env.EDITOR_PATIENCE_MS ?? 90_000);
const RETRY_MS = 10_000;

/** A notification hides after some seconds unless the pointer rests on it, so each is told that it does. */
export async function holdToasts(page: Page): Promise<void> {
  await page.addInitScript(`setInterval(() => {
    for (const toast of document.querySelectorAll(".notification-toast-container"))
      toast.dispatchEvent(new MouseEvent("mouseover"));
  }, 200)`);
}

/** The parts of the editor's window, and what a user does with them. */
export function workbench(page: Page) {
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

  /** The key is lost while the focus is moving, and an open palette does not notice that a command has become available. */
  async function fromPalette(text: string, row: Locator) {
    for (const deadline = Date.now() + PATIENCE; ; ) {
      try {
        await page.keyboard.press("F1");
        await input.fill(text, { timeout: RETRY_MS });
        await row.first().waitFor({ timeout: RETRY_MS });
        break;
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
    await row.first().click();
  }

  /** Runs a command from the palette, by its full title. */
  const run = (title: string) => fromPalette(`>${title}`, rows.filter(labelled(title)));

  /** Presses a button of the open modal dialog, such as a plan's preview. */
  const answer = (button: string) => dialog.getByRole("button", { name: button, exact: true }).click();
  const toast = (text: string | RegExp) => toasts.filter({ hasText: text }).first();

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
    /** The lines in view of one of our read-only tabs. */
    textTab: (name: string) => page.locator(`.monaco-editor[data-uri^="skill-router:${encodeURI(name)}?"] .view-lines`),
    statusBar: statusItem("listing"),
    row: (name: string) => rows.filter(labelled(name)),
    activeTab: page.locator(".editor-group-container.active .tab.active"),
    /** The page of the one webview that is showing. */
    webview: page.frameLocator("iframe.webview.ready").frameLocator("#active-frame"),
    treeRow: (name: string) => treeRows.filter(labelled(name)),
    rowLabels: () => inListOrder(rows),
    treeLabels: () => inListOrder(treeRows),
    answer,
    toast,
    /** Agrees to the plan whose title starts so, and waits until it is carried out. */
    async apply(title: string) {
      await dialog.filter({ hasText: title }).waitFor();
      await answer("Apply");
      await toast(`Done: ${title}`).waitFor();
    },
    /** Types into the input box that shows this prompt, and presses Enter. */
    async answerPrompt(prompt: string, text: string) {
      await quickInput.getByText(prompt).first().waitFor();
      await input.fill(text);
      await input.press("Enter");
    },
    toastButton: (text: string, name: string) => toast(text).getByRole("button", { name, exact: true }).click(),
    async clearToasts() {
      if ((await toasts.count()) > 0) await run("Notifications: Clear All Notifications");
    },
    async closeQuickInput() {
      if (await input.isVisible()) await input.press("Escape", { timeout: RETRY_MS }).catch(() => {});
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
