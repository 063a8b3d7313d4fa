import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { startCodeServer } from "./code-server";
import { holdToasts, PATIENCE, workbench } from "./workbench";

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.reduceMotion": "on",
  // Or a view that is still opening could take the focus, and close a picker.
  "workbench.quickOpen.closeOnFocusLost": false,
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

export type Editor = Awaited<ReturnType<typeof startEditor>>;

interface EditorHome {
  root: string;
  home: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** In up to half of its starts, code-server 4.105 opens a workspace file without its folders, and never adds them. */
const MAX_STARTS = 12;

/** The packaged extension in a real editor, whose user lives in the scratch home. */
export async function openEditor(scratch: EditorHome, options: EditorOptions = {}): Promise<Editor> {
  for (let start = 0; start < MAX_STARTS; start++) {
    const editor = await startEditor(scratch, options);
    if (!(await editor.page.getByText("You have not yet added a folder to the workspace").isVisible())) return editor;
    await editor.close();
  }
  throw new Error(`The editor opened ${options.open} without its folders ${MAX_STARTS} times.`);
}

async function startEditor(scratch: EditorHome, options: EditorOptions) {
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
  await holdToasts(page);
  const target = resolve(scratch.home, options.open ?? scratch.cwd);
  const kind = target.endsWith(".code-workspace") ? "workspace" : "folder";
  await page.goto(`${server.url}?${kind}=${encodeURIComponent(target)}`);
  const parts = workbench(page);
  /** Saves the window in `test-results`, for a person to look at. */
  const screenshot = (name: string) =>
    page.screenshot({ path: join("test-results", `${name.replace(/\W+/g, "-")}.png`) });
  const close = () => browser.close().finally(server.stop);
  await parts.statusBar.waitFor().catch(async (error) => {
    await screenshot("did-not-start").finally(close);
    throw error;
  });
  return {
    ...parts,
    page,
    /** Changes the user's settings, through the probe extension: code-server misses edits to the file. */
    async configure(changes: object) {
      writeFileSync(join(scratch.home, "new-settings.json"), JSON.stringify(changes));
      await parts.run("Probe: Configure");
      await parts.toast("Configured").waitFor();
      await parts.clearToasts();
    },
    screenshot,
    /** The process id of the extension's child process, if it is running. */
    childPid() {
      const processes = execFileSync("ps", ["-A", "-ww", "-o", "pid=,pgid=,args="], { encoding: "utf8" });
      return Number(new RegExp(`^ *(\\d+) +${server.pid} .*dist/child\\.js`, "m").exec(processes)?.[1]) || undefined;
    },
    close,
  };
}
