import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { homeWith } from "../ranking/library";

async function usedHome() {
  const home = homeWith();
  const ask = async (env = {}) => (await home.json(["query", "--keywords", "merge PDFs"], { env })).results[0].name;
  const files = () => readdirSync(home.path(".skrt/cache/code")).map((name) => home.path(".skrt/cache/code", name));
  await ask();
  await ask();
  return { ask, files };
}

it("is written once, and apart for other options of Node", async () => {
  const { ask, files } = await usedHome();
  const [path] = files();
  const written = statSync(path).ctimeMs;
  expect([await ask({ NODE_OPTIONS: "--max-old-space-size=900" }), await ask()]).toEqual(["pdf", "pdf"]);
  expect([files().length, statSync(path).ctimeMs]).toEqual([2, written]);
});

it.each([
  ["damaged", (path) => writeFileSync(path, readFileSync(path).fill(7, 20_000))],
  ["cut short", (path) => writeFileSync(path, readFileSync(path).subarray(0, 20_000))],
  ["without its table", (path) => writeFileSync(path, readFileSync(path).fill("damage", 0, 2000))],
  ["wrong in a few bytes", (path) => writeFileSync(path, readFileSync(path).fill(7, 20_000, 20_016))],
])("is replaced when it is %s", async (_, spoil) => {
  const { ask, files } = await usedHome();
  const [path] = files();
  spoil(path);
  const spoilt = readFileSync(path);
  expect(await ask()).toBe("pdf");
  const healed = readFileSync(path);
  expect(await ask()).toBe("pdf");
  expect([healed.equals(spoilt), healed.equals(readFileSync(path))]).toEqual([false, true]);
});

it("is not started by a command that needs no cache", async () => {
  const home = homeWith();
  await home.skrt(["version"]);
  expect(existsSync(home.path(".skrt"))).toBe(false);
});
