import { execFile } from "node:child_process";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { transform } from "esbuild";
import { cacheName } from "../../../src/base/fingerprint";
import type { Scratch } from "../../support/scratch";
import { CURSOR_SDK } from "./clients";
import { installPackage, node22, pinnedOrLatest } from "./install";

// Cursor's model runs on its servers, but its skill loader and hook runner are in this package and work offline.

export interface LoadedSkill {
  path: string;
  description: string;
  manual: boolean;
}

/** The package exports none of these factories and minifies their names, so each is found by what it holds. */
const FACTORIES = {
  skills: /function ([\w$]+)\(\w=\{\}\)\{let \w=\w\.getThirdPartyExtensibilityEnabled\?\?/,
  plugins: /function ([\w$]+)\(\w=\{\}\)\{let \w=\w\.userHomeDirectory\?\?[\w$]+\(\),\w=\w\.importThirdPartyPlugins/,
  hooks: /function ([\w$]+)\(\w=\{\}\)\{return\{createHooksRuntime/,
};
const MODULE_INITIALIZER = /\b([\w$]+)=[\w$]+\(\(\)=>\{[\w$]+\(\);/;

const DRIVER = `
const cwd = process.cwd();
const workspaceState = { workspaceRoots: [cwd], projectRoot: cwd, workingDirectory: cwd };
const options = { importThirdPartyPlugins: true };
const [, , prompt] = process.argv;
if (prompt === undefined) {
  const pluginBootstrapOutputs = await sdk.plugins(options).loadPluginBootstrapOutputs({ workspaceState });
  const loader = await sdk.skills(options).loadLocalExtensibility({ workspaceState, services: { pluginBootstrapOutputs } });
  const skills = await loader.getAgentSkills(sdk.context());
  answer(skills.map((skill) => ({ path: skill.fullPath, description: skill.description, manual: skill.disableModelInvocation })));
} else {
  const runtime = await sdk.hooks({}).createHooksRuntime({ workspaceState });
  const event = { conversation_id: "one", generation_id: "one", model: "default", prompt, attachments: [] };
  answer((await runtime.createSessionRuntime().hookExecutor.executeHookForStep("beforeSubmitPrompt", event)) ?? {});
}
function answer(value) {
  process.stdout.write("\\n" + JSON.stringify(value), () => process.exit(0));
}
`;

/** The skills that Cursor's own loader finds, in the order in which it lists them. */
export function loadedByCursor(box: Scratch): Promise<LoadedSkill[]> {
  return drive(box, []);
}

/** What Cursor's own runner makes of the replies of the prompt hooks in this home. */
export function runCursorHooks(box: Scratch, prompt: string): Promise<{ additional_context?: string }> {
  return drive(box, [prompt]);
}

async function drive({ cwd, env }: Scratch, args: string[]) {
  const { stdout } = await promisify(execFile)(await node22(), [await driver(), ...args], {
    cwd,
    env,
    maxBuffer: 2 ** 26,
  });
  return JSON.parse(stdout.slice(stdout.lastIndexOf("\n")));
}

/** A copy of the bundle for Bun, made to run under Node with our driver at its end. */
async function driver(): Promise<string> {
  const modules = await installPackage("cursor", "@cursor/sdk", pinnedOrLatest(CURSOR_SDK));
  const path = join(modules, "@cursor/sdk/dist/bundled", `driver-${cacheName([DRIVER])}.mjs`);
  if (existsSync(path)) return path;
  const source = readFileSync(join(modules, "@cursor/sdk/dist/bundled/index.js"), "utf8");
  const find = (pattern: RegExp, from = 0) => {
    const match = pattern.exec(source.slice(from));
    if (!match) throw new Error(`@cursor/sdk has changed: nothing in it matches ${pattern}`);
    return { name: match[1], at: from + match.index };
  };
  const factories = Object.entries(FACTORIES).map(([key, pattern]) => ({ key, ...find(pattern) }));
  // A module's initializer follows its functions.
  const initializers = factories.map(({ at }) => `${find(MODULE_INITIALIZER, at).name}();`);
  const context = find(/getAgentSkills:async\(\w\)=>\[\]\};let \w=([\w$]+)\(\)/).name;
  const sdk = `const sdk = { context: ${context}, ${factories.map(({ key, name }) => `${key}: ${name}`).join()} };`;
  const forNode = source
    .replace("import.meta.require", 'process.getBuiltinModule("module").createRequire(import.meta.url)')
    .replace(/import\{Database as ([\w$]+)\}from"bun:sqlite";/, "var $1;");
  const { code } = await transform(`${forNode}\n${initializers.join("")}{${sdk}${DRIVER}}`, { target: "node22" });
  writeFileSync(`${path}.${process.pid}`, code);
  renameSync(`${path}.${process.pid}`, path);
  return path;
}
