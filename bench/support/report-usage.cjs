process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  require("node:fs").writeSync(2, `\npeak-kilobytes ${maxRSS} cpu-microseconds ${userCPUTime + systemCPUTime}\n`);
});
