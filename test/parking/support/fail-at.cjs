// Preloaded into skrt: at the FAIL_AT-th change to the disk, it dies, is suspended or finds the disk full.
// Caches do not count, nor each of the many code files in the copy of skrt.
const fs = require("node:fs");

const CALLS = {
  kill: ["writeFileSync", "renameSync", "symlinkSync", "unlinkSync", "rmdirSync", "rmSync"],
  stop: ["renameSync"],
  full: ["writeFileSync", "symlinkSync"],
};
const how = process.env.FAIL_HOW;
let left = Number(process.env.FAIL_AT);

const opened = new Map();
const { openSync } = fs;
fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  opened.set(descriptor, path);
  return descriptor;
};

for (const name of CALLS[how]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const path = opened.get(args[0]) ?? args[0];
    const counts = !/\.skrt[\\/](cache|program.*skrt-)/.test(path) && (name !== "rmSync" || fs.existsSync(args[0]));
    if (!counts || --left !== 0) return real(...args);
    if (how === "stop") {
      fs.writeSync(2, "suspended\n");
      process.kill(process.pid, "SIGSTOP");
      return real(...args);
    }
    if (name === "writeFileSync") real(args[0], args[1].slice(0, args[1].length / 2));
    if (how === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
  };
}
