import { VERSION } from "../../base/host";
import { parseFlags } from "../command";
import { print } from "../terminal";

export const usage = "Usage: skrt version";

export async function run(args: string[]): Promise<void> {
  parseFlags(args, {});
  print(`skrt ${VERSION} (Skill Router, Node ${process.versions.node})`);
}
