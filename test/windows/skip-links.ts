// Wine cannot make links, and reports success for some kinds all the same. A test that makes one is skipped there.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { beforeEach } from "vitest";

beforeEach(({ skip }) => {
  fs.symlinkSync = () => skip("Wine cannot make links");
  syncBuiltinESMExports();
});
