import { join } from "node:path";
import { withForwardSlashes } from "../../base/text";
import type { Entry, Plugin } from "../listing";
import type { InventoryBuilder } from "./inventory-builder";
import { readSettings, stringAt, stringsAt } from "./settings";
import { matchesWildcard } from "./wildcard";

/** Adds the skills of the extensions in `folder`, as Gemini CLI and its fork Qwen Code lay them out, and returns them. */
export function addExtensions(builder: InventoryBuilder, folder: string, family: "gemini" | "qwen"): Entry[] {
  const { context } = builder;
  const enablement = readSettings(context, join(folder, "extension-enablement.json"), JSON.parse);
  const here = `/${withForwardSlashes(context.host.cwd)}/`.replace(/^\/+|\/+$/g, "/");
  return context.reader.list(folder).flatMap((item) => {
    if (item.isFile()) return [];
    const install = readSettings(context, join(folder, item.name, `.${family}-extension-install.json`), JSON.parse);
    const path = (install.type === "link" && stringAt(install, "source")) || join(folder, item.name);
    const id = stringAt(readSettings(context, join(path, `${family}-extension.json`), JSON.parse), "name");
    if (!id) return [];
    // The last rule about the working folder decides, and one that starts with `!` disables.
    const rule = stringsAt(enablement, id, "overrides").findLast((rule) =>
      matchesWildcard(rule.replace(/^!/, ""), here),
    );
    const plugin: Plugin = { id, path, enabled: !rule?.startsWith("!") };
    const entries = builder.pluginRoot(join(path, "skills"), plugin);
    builder.addPlugin(plugin, entries);
    return entries;
  });
}
