import { groupBy } from "../../base/collections";
import type { Host } from "../../base/host";
import type { Change } from "../../edits/change";
import { isList, SETUP_FORMAT, Setup, setupPath, type Wish } from "../../setup/setup";
import { readUserSetup, type State } from "../../setup/state";
import type { Step } from "./plan";

/**
 * Returns the steps that edit a set-up file from `before` to `after`. It is edited like any settings file, so its
 * layout stays.
 */
export function wishSteps(file: string, before: Setup, after: Setup, project?: string): Step[] {
  const steps = (op: Step["op"], from: Setup, other: Setup) => {
    const differing = from.all().filter(({ agent, key, value }) => !other.has(agent, key, value));
    return [...groupBy(differing, ({ agent }) => [agent])].map(([agent, wishes]): Step => {
      const changes = wishes.map((wish) => wishChange(file, wish));
      return { op, patch: { kind: "wish", agents: [agent], changes, project }, changes, unrecorded: true };
    });
  };
  return [...steps("remove", before, after), ...steps("add", after, before)];
}

/** Returns the steps that write down what is applied but missing from the set-up, as after an update from format 1. */
export function migrationSteps(host: Host, state: State): Step[] {
  const unwritten = new Setup("user", readUserSetup(host, state).unwritten);
  return wishSteps(setupPath(host), new Setup("user"), unwritten).map((step) => ({ ...step, permanent: true }));
}

function wishChange(file: string, { agent, key, value }: Wish): Change {
  const kind = isList(key) ? "item" : "key";
  return {
    kind,
    file,
    syntax: "json",
    at: ["agents", agent, key],
    value,
    prunes: true,
    seed: { format: SETUP_FORMAT },
  };
}
