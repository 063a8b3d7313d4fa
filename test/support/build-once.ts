import { execFileSync } from "node:child_process";

/** Tests run the built `skrt`, as users do. */
export default function buildOnce() {
  if (process.env.SKRT_TEST_DIST) return;
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], { stdio: "inherit" });
}
