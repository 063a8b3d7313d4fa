import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { applyEdits, modify, parse } from "jsonc-parser";
import { installPackage, node22, pinnedOrLatest } from "./install";

/** How to start one real client. The mock is wired in from outside where possible, so the home's settings stay the test's own. */
interface Client {
  package: string;
  version: string;
  /** For a client that takes its sign-in method from the home's settings alone. */
  prepare?(home: string): void;
  launch(given: { modules: string; url: string; prompt: string; temp: string }): Promise<Launch> | Launch;
  /** The entries of the listing, out of a string that the client sent. */
  entries: RegExp;
}

interface Launch {
  command: string[];
  env: Record<string, string>;
}

const TARGET = `${process.platform}-${process.arch}`;
const SKILL_ELEMENTS = /<available_skills>\n( *<skill>.*?)\n<\/available_skills>/s;

export const CLIENT_IDS = ["claude", "codex", "gemini", "opencode", "copilot", "qwen"] as const;

export type ClientId = (typeof CLIENT_IDS)[number];

export const CLIENTS: Record<ClientId, Client> = {
  claude: {
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    entries: /Skill tool:\n\n(- .*?)(?:\n\n|\n<\/system-reminder>|$)/s,
    launch: ({ modules, url, prompt, temp }) => ({
      command: [join(modules, `@anthropic-ai/claude-code-${TARGET}`, "claude"), "-p", prompt],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "mock",
        CLAUDE_CODE_TMPDIR: temp,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_TELEMETRY: "1",
        DISABLE_ERROR_REPORTING: "1",
        DISABLE_AUTOUPDATER: "1",
      },
    }),
  },
  codex: {
    package: "@openai/codex",
    version: "0.177.4",
    entries: /### Available skills\n(.*?)\n(?:###|<\/skills_instructions>)/s,
    launch: ({ modules, url, prompt }) => {
      const settings = [
        'model_provider="mock"',
        "check_for_update_on_startup=false",
        "analytics.enabled=false",
        `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
      ].flatMap((setting) => ["-c", setting]);
      const command = [process.execPath, join(modules, "@openai/codex/bin/codex.js"), "exec", ...settings, prompt];
      return { command, env: { MOCK_KEY: "mock" } };
    },
  },
  gemini: {
    package: "@google/gemini-cli",
    version: "0.72.0",
    entries: SKILL_ELEMENTS,
    prepare: (home) => addSettings(join(home, ".gemini", "settings.json"), quietSignIn("gemini-api-key")),
    launch: ({ modules, url, prompt }) => ({
      command: [process.execPath, join(modules, "@google/gemini-cli/bundle/gemini.js"), "-p", prompt],
      env: {
        GEMINI_API_KEY: "mock",
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_MODEL: "gemini-2.5-pro",
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    }),
  },
  opencode: {
    package: "opencode-ai",
    version: "1.19.5",
    entries: SKILL_ELEMENTS,
    launch: async ({ modules, url, prompt }) => ({
      command: [join(modules, `opencode-${TARGET}`, "bin", "opencode"), "run", prompt],
      env: {
        // Its skill tool runs ripgrep, which it would otherwise try to download.
        PATH: [await ripgrepFolder(), "/usr/bin", "/bin"].join(delimiter),
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          model: "mock/m",
          autoupdate: false,
          share: "disabled",
          provider: {
            mock: {
              npm: "@ai-sdk/openai-compatible",
              options: { baseURL: `${url}/v1`, apiKey: "mock" },
              models: { m: {} },
            },
          },
        }),
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        npm_config_offline: "true",
      },
    }),
  },
  copilot: {
    package: "@github/copilot",
    version: "1.0.102",
    entries: SKILL_ELEMENTS,
    launch: ({ modules, url, prompt }) => ({
      command: [join(modules, `@github/copilot-${TARGET}`, "copilot"), "--disallow-temp-dir", "-p", prompt],
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: "mock",
        COPILOT_MODEL: "gpt-4.1",
      },
    }),
  },
  qwen: {
    package: "@qwen-code/qwen-code",
    version: "0.24.4",
    entries: SKILL_ELEMENTS,
    launch: async ({ modules, url, prompt, temp }) => ({
      command: [await node22(), join(modules, "@qwen-code/qwen-code/cli-entry.js"), "-p", prompt],
      env: {
        OPENAI_API_KEY: "mock",
        OPENAI_BASE_URL: `${url}/v1`,
        OPENAI_MODEL: "mock",
        QWEN_CODE_SYSTEM_SETTINGS_PATH: addSettings(join(temp, "system-settings.json"), {
          ...quietSignIn("openai"),
          memory: { enableManagedAutoMemory: false },
        }),
      },
    }),
  },
};

export const CURSOR_SDK = "1.5.3";

/** A Codex that sends descriptions by default. */
export const OLDER_CODEX = "0.169.0";

export function installClient(id: ClientId, version = pinnedOrLatest(CLIENTS[id].version)): Promise<string> {
  return installPackage(id, CLIENTS[id].package, version);
}

/** Cursor's package for this platform carries a copy. */
async function ripgrepFolder(): Promise<string> {
  return join(await installPackage("cursor", "@cursor/sdk", CURSOR_SDK), `@cursor/sdk-${TARGET}`, "bin");
}

function quietSignIn(selectedType: string): object {
  return {
    security: { auth: { selectedType } },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    general: { enableAutoUpdate: false },
  };
}

/** Adds the top-level keys that the file lacks, and leaves the rest of it as it is. */
function addSettings(path: string, settings: object): string {
  let text = existsSync(path) ? readFileSync(path, "utf8") : "{}\n";
  for (const [key, value] of Object.entries(settings))
    if (!(key in parse(text))) text = applyEdits(text, modify(text, [key], value, {}));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}
