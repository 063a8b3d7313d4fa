import { UserError } from "../../base/errors";
import type { Host } from "../../base/host";
import { providerLines } from "../../library/display";
import { PROVIDER_MODELS, planSetup, providerStatus, setProvider, setupProvider } from "../../library/provider";
import { askSecret } from "../ask";
import { parseFlags, runAction } from "../command";
import { print, printJson, showProgress, warn } from "../terminal";

export const usage = `Usage: skrt provider [status] [--json]
       skrt provider set local|api
       skrt provider setup [options]
       skrt provider models
       skrt provider index

Routing needs no provider. With one, its embeddings stand in for the bundled model's, and it translates requests.
provider index embeds the missing skills with it now, as skrt index does in provider_first mode.

Options of setup. What you leave out stays as it is:
  --endpoint URL         Gemini (the default), or any OpenAI-compatible server
  -m, --model MODEL      The embedding model
  --translation-model M  The model that translates requests, or "off"
  --env NAME             The name of the key, in the environment or in ~/.skrt/credentials
  --key KEY              Store this key. With "-", or when no key is found, it is read from stdin, unseen
  --kw-weight NUMBER     The weight of keywords (0.6)
  --ai-weight NUMBER     The weight of embeddings (0.4)
  --no-test              Save without calling the endpoint`;

/** Where a key is optional, a script that pipes none must not hang. */
const OPTIONAL_KEY_WAIT_MS = 3000;

export function run(args: string[], host: Host) {
  const named = args.length > 0 && !args[0]?.startsWith("-");
  return runAction({ status, set, setup, models, index }, named ? args : ["status", ...args], host);
}

async function status(args: string[], host: Host): Promise<void> {
  const { flags } = parseFlags(args, { json: { type: "boolean" } }, 0);
  const current = providerStatus(host);
  current.warnings.forEach(warn);
  if (flags.json) printJson(current);
  else print(providerLines(current).join("\n"));
}

async function set(args: string[], host: Host): Promise<void> {
  const [choice] = parseFlags(args, {}, 1).words;
  if (choice !== "local" && choice !== "api") throw new UserError("The provider must be local or api.");
  const { disclosure } = await setProvider(host, choice);
  print(`Provider set to ${choice}. ${disclosure ?? "Nothing is sent anywhere, unless a query has -p api."}`);
  const { reason } = providerStatus(host);
  if (reason) warn(`Warning: queries stay on this machine for now. ${reason}`);
}

async function setup(args: string[], host: Host): Promise<void> {
  const options = setupOptions(args);
  const plan = planSetup(host, options);
  print(plan.disclosure);
  const asked = options.key === "-";
  if (asked || !plan.hasKey) {
    const required = asked || plan.needsKey;
    const question = `API key (${plan.keyName}; hidden as you type${required ? "" : "; Enter for none"}): `;
    options.key = await askSecret(question, required ? undefined : OPTIONAL_KEY_WAIT_MS);
    if (required && !options.key) throw new UserError("No key was entered. Nothing was saved.");
  }
  const { tested, warnings } = await setupProvider(host, options);
  print(`\n${providerLines(providerStatus(host)).join("\n")}\n`);
  print(`${tested ? "The endpoint works. " : ""}Saved. Run \`skrt index\` to embed your skills now.`);
  for (const warning of warnings) warn(`Warning: ${warning}`);
}

async function models(args: string[]): Promise<void> {
  parseFlags(args, {}, 0);
  for (const { service, endpoint, models, translationModel, needsKey } of PROVIDER_MODELS) {
    print(`${service}  (--endpoint ${endpoint})`);
    for (const [at, model] of models.entries()) print(`  ${model}${at === 0 ? " (default)" : ""}`);
    if (!needsKey) print("  or any embedding model that it serves; no key needed unless it asks for one");
    if (translationModel) print(`  translation: ${translationModel}`);
  }
  print("\ngemini-embedding-2-preview may be withdrawn, and text-embedding-004 is past its shutdown date.");
  print("Choose with `skrt provider setup --endpoint URL --model MODEL`.");
}

async function index(args: string[], host: Host): Promise<number> {
  parseFlags(args, {}, 0);
  const { finishProviderIndex } = await import("../../library/provider");
  const complain = (message: string) => warn(`skrt: ${message}`);
  const { embedded, notices } = await finishProviderIndex(host, { onProgress: showProgress, onWait: complain });
  notices.forEach(complain);
  if (notices.length === 0) print(`Embedded: ${embedded}`);
  return notices.length > 0 ? 1 : 0;
}

function setupOptions(args: string[]) {
  const text = { type: "string" } as const;
  const { flags, words } = parseFlags(args, {
    endpoint: text,
    model: { type: "string", short: "m" },
    "translation-model": text,
    env: text,
    key: text,
    "kw-weight": text,
    "ai-weight": text,
    "no-test": { type: "boolean" },
  });
  // A stray word may well be the key, so it is not repeated.
  if (words.length > 0) throw new UserError("setup takes only options. Add --help to see the usage.");
  const number = (typed: string | undefined) => (typed === undefined ? undefined : Number(typed.trim() || Number.NaN));
  return {
    endpoint: flags.endpoint,
    model: flags.model,
    translationModel: flags["translation-model"],
    keyName: flags.env,
    key: flags.key,
    keywordWeight: number(flags["kw-weight"]),
    aiWeight: number(flags["ai-weight"]),
    skipTest: flags["no-test"],
  };
}
