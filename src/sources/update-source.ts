import { messageOf, UserError } from "../base/errors";
import { expandPath, type Host } from "../base/host";
import { openCatalog } from "../catalog/catalog";
import type { Config, Source } from "../store/config";
import {
  Checkout,
  compareSkills,
  mergeChanges,
  type PendingCommits,
  type SkillChanges,
  type SkillVersions,
} from "./checkout";
import { pendingInstallSince, recordPendingInstall, type SourceKey } from "./pending-installs";
import { runProgram } from "./run-program";

export interface SourceUpdate {
  name: string;
  path: string;
  /** `installed`: nothing new was pulled, but install commands that failed earlier have now run. */
  outcome: "updated" | "installed" | "current" | "disabled" | "failed" | "preview";
  /** The revisions before and after. */
  from?: string;
  to?: string;
  /** The install commands that succeeded or, in a preview, that would run. */
  commands: string[];
  skills: SkillChanges;
  /** A preview has the commits known to be waiting, and whether the commands would run even with none. */
  pending?: PendingCommits & { install: boolean };
  error?: string;
}

/** Never throws: a failure is this source's outcome, and the others go on. */
export async function updateSource(host: Host, config: Config, source: Source, dryRun: boolean): Promise<SourceUpdate> {
  const path = expandPath(host, source.path);
  const update: SourceUpdate = { name: source.name, path, outcome: "disabled", commands: [], skills: mergeChanges([]) };
  if (source.disabled) return update;
  try {
    const checkout = new Checkout(host, path);
    const from = await checkout.revision();
    update.from = from;
    const sourceKey: SourceKey = [source.name, path];
    const installs = source.install.length > 0;
    const installedAt = (installs && pendingInstallSince(host, sourceKey)) || from;
    if (dryRun) {
      const pending = { ...(await checkout.pendingCommits()), install: installedAt !== from };
      return { ...update, outcome: "preview", commands: source.install, pending };
    }

    // This is recorded before the pull, so that the commands still run if we are stopped between the two.
    if (installs) await recordPendingInstall(host, sourceKey, installedAt);
    await checkout.pull();
    const to = await checkout.revision();
    update.to = to;
    if (to !== from) update.skills = mergeChanges([await checkout.skillChanges(from, to)]);
    if (installs && to !== installedAt) await install(host, config, source, update);
    if (installs) await recordPendingInstall(host, sourceKey, undefined);
    if (to !== from) return { ...update, outcome: "updated" };
    return { ...update, outcome: update.commands.length > 0 ? "installed" : "current" };
  } catch (error) {
    return { ...update, outcome: "failed", error: messageOf(error) };
  }
}

/** The commands may copy or generate skills anywhere, so the catalog is compared too. */
async function install(host: Host, config: Config, source: Source, update: SourceUpdate): Promise<void> {
  const before = await installedSkills(host, config);
  for (const command of source.install) {
    const { failure, output } = await runProgram(host, update.path, command);
    if (failure) throw new UserError(`\`${command}\` ${failure}. The next update tries again.\n${output}`.trim());
    update.commands.push(command);
  }
  update.skills = mergeChanges([update.skills, compareSkills(before, await installedSkills(host, config))]);
}

async function installedSkills(host: Host, config: Config): Promise<SkillVersions> {
  const skills = (await openCatalog(host, config)).skills();
  return new Map(skills.map(({ realPath, folder, hash }) => [realPath, { name: folder, version: hash }]));
}
