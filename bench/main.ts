// Runs the benchmarks and prints their tables.
const SUITES: Record<string, () => Promise<{ run(benchFolder: string): Promise<void> }>> = {
  quality: () => import("./quality"),
  pool: async () => ({ run: (await import("./quality")).runOnPool }),
  triggers: () => import("./triggers"),
  learning: () => import("./learning"),
  speed: () => import("./speed"),
  commands: () => import("./commands"),
  memory: () => import("./memory"),
  parking: () => import("./parking"),
  usage: () => import("./usage"),
  editor: () => import("./editor"),
};

async function main([benchFolder, ...named]: string[]): Promise<void> {
  const all = Object.keys(SUITES);
  if (!benchFolder || named.some((name) => !all.includes(name))) {
    throw new Error(`Usage: npm run bench -- BENCH_FOLDER [${all.join("|")}]...`);
  }
  for (const name of named.length > 0 ? named : all) await (await SUITES[name]?.())?.run(benchFolder);
}

main(process.argv.slice(2));
