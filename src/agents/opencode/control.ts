import { join } from "node:path";
import { tableAt } from "../common/settings";
import { matchesWildcard } from "../common/wildcard";
import type { AgentContext } from "../context";
import { type ControlAdapter, HOOK_TIMEOUT_SECONDS, oncePerPlan } from "../control";
import { opencodeHome } from "./agent";
import { opencodeGlobalFiles, readOpencodeSettings, skillRules } from "./settings";

export const control: ControlAdapter = {
  switchSkill(context, { name }, mode, project) {
    if (/[*?]/.test(name)) return { refusal: "its name would act as a pattern" };
    const allows = ([pattern, action]: [string, unknown]) => action !== "deny" && matchesWildcard(pattern, name);
    const [laterKey] = keysAfterSkill(context).find(([, rules]) => mode !== "unpark" && rules.some(allows)) ?? [];
    if (laterKey)
      return {
        refusal: `"${laterKey}" comes after "skill" under "permission" in its settings, and the last rule wins`,
        hint: `Move "${laterKey}" above "skill".`,
      };
    const overruled = !project && strongerRules(context).some(allows);
    const at = ["permission", "skill", name];
    const file = project ? configFile(context, project) : userFile(context);
    // OpenCode adds `$schema` to a file without one, and then undo could not remove a file that we made.
    const seed = { $schema: "https://opencode.ai/config.json" };
    const value = mode === "unpark" ? "allow" : "deny";
    return {
      position: mode === "unpark" ? "on" : "off",
      overruled: overruled ? "this project's settings allow it, and would win" : undefined,
      changes: [{ kind: "key", file, syntax: "jsonc", at, value, ordered: true, seed }],
    };
  },
  skillsFolder: (context) => join(opencodeHome(context), "skills"),
  installHook: (context, { argv }) => [
    { kind: "file", file: join(opencodeHome(context), "plugins", "skrt.js"), text: plugin(argv) },
  ],
};

const userFile = oncePerPlan((context) => configFile(context, opencodeHome(context)));

const keysAfterSkill = oncePerPlan((context) => {
  const keys = skillRules(readOpencodeSettings(context));
  const own = keys.findIndex(([tool]) => tool === "skill");
  return own < 0 ? [] : keys.slice(own + 1);
});

const strongerRules = oncePerPlan((context) =>
  readOpencodeSettings(context)
    .slice(opencodeGlobalFiles(context).length)
    .flatMap((settings) => Object.entries(tableAt(settings, "permission", "skill"))),
);

/** Of the files in a folder, OpenCode merges this one last. */
function configFile(context: AgentContext, folder: string): string {
  const commented = join(folder, "opencode.jsonc");
  return context.reader.exists(commented) ? commented : join(folder, "opencode.json");
}

/** OpenCode has no command hooks, so a plugin runs ours. An error thrown there would fail the user's prompt. */
function plugin([program, ...args]: string[]): string {
  return `// Written by \`skrt connect\`, and removed by \`skrt disconnect\`. Offers parked skills that fit a prompt.
import { spawn } from "node:child_process";

function askSkrt(event) {
  return new Promise((resolve) => {
    const args = ${JSON.stringify(args)};
    const child = spawn(${JSON.stringify(program)}, args, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    let reply = "";
    const finish = () => {
      clearTimeout(deadline);
      resolve(reply);
    };
    const deadline = setTimeout(finish, ${HOOK_TIMEOUT_SECONDS * 1000});
    child.on("error", finish).on("close", finish);
    child.stdout.setEncoding("utf8").on("data", (text) => (reply += text));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  });
}

export const SkillRouter = async ({ directory }) => ({
  "chat.message": async ({ sessionID }, { message, parts }) => {
    try {
      const prompt = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\\n");
      const reply = await askSkrt({ session_id: sessionID, cwd: directory, prompt });
      const text = reply && JSON.parse(reply).additionalContext;
      const last = parts.at(-1);
      if (text && last.id && message.id)
        parts.push({ id: last.id + "skrt", sessionID, messageID: message.id, type: "text", synthetic: true, text });
    } catch {}
  },
});
`;
}
