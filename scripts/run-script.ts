import { messageOf } from "../src/base/errors";

export function runScript(main: () => Promise<void>): void {
  main().catch((error) => {
    console.error(`The build failed: ${messageOf(error)}`);
    process.exitCode = 1;
  });
}
