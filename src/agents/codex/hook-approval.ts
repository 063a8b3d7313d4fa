import { createHash } from "node:crypto";
import { join } from "node:path";
import { canonicalJson } from "../../base/json";
import { isOlderHook } from "../../edits/change";
import { listAt, readSettings, stringAt, valueAt } from "../common/settings";
import type { AgentContext } from "../context";
import { codexHome } from "./agent";
import { readCodexConfig } from "./settings";

/** Codex records an approval under the handler's position, with a hash of the handler. We only ever read it. */
export function promptHooks(context: AgentContext, ourCommand: string): { isOurs: boolean; isApproved: boolean }[] {
  const file = join(codexHome(context), "hooks.json");
  const groups = listAt(readSettings(context, file, JSON.parse), "hooks", "UserPromptSubmit");
  const config = readCodexConfig(context);
  return groups.flatMap((group, groupAt) =>
    listAt(group, "hooks").map((handler, handlerAt) => {
      const command = stringAt(handler, "command") ?? "";
      const hashed = canonicalJson({ event_name: "user_prompt_submit", hooks: [{ async: false, ...Object(handler) }] });
      const hash = `sha256:${createHash("sha256").update(hashed).digest("hex")}`;
      const isApproved = [file, context.reader.realPath(file)].some((path) => {
        const approval = valueAt(config, "hooks", "state", `${path}:user_prompt_submit:${groupAt}:${handlerAt}`);
        return stringAt(approval, "trusted_hash") === hash && valueAt(approval, "enabled") !== false;
      });
      return { isOurs: command === ourCommand || isOlderHook(command), isApproved };
    }),
  );
}
