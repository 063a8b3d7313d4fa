// Times one run of Node. A large parent would add its own fork to the time, and its own size to the peak memory.
const { spawnSync } = require("node:child_process");

const input = require("node:fs").readFileSync(0);
const started = performance.now();
const { status, stderr } = spawnSync(process.execPath, process.argv.slice(2), { input, maxBuffer: 2 ** 30 });
console.log(JSON.stringify({ ms: performance.now() - started, status, stderr: String(stderr) }));
