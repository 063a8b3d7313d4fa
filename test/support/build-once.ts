import { execFileSync } from "node:child_process";

/** Tests run the built `skrt`, as users do. */
export default function buildOnce() {
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], { stdio: "inherit" });
}
