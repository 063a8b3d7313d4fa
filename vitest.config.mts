import { defineConfig } from "vitest/config";

const project = (name: string, include: string, testTimeout: number, exclude: string[] = []) => ({
  test: {
    name,
    include: [include],
    exclude,
    testTimeout,
    hookTimeout: testTimeout,
    setupFiles: process.platform === "win32" && process.env.WINEPREFIX ? ["test/windows/skip-links.ts"] : [],
    env: { ORT_DISABLE_TELEMETRY: "1" },
  },
});

export default defineConfig({
  test: {
    globalSetup: "test/support/build-once.ts",
    maxWorkers: 2,
    projects: [
      project("core", "test/**/*.test.ts", 120_000, ["test/clients/**", "test/editor/**", "test/install/**"]),
      project("agents", "test/clients/**/*.test.ts", 600_000),
      project("install", "test/install/**/*.test.ts", 900_000),
      project("editor", "test/editor/**/*.test.ts", 600_000),
    ],
  },
});
