import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { Pack } from "../../src/cache/pack";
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
  ["refused by V8", (path) => Pack.write(path, { code: Pack.open(path).rows("code").fill("bytecode".repeat(20)) })],
])("is replaced when it is %s", async (_, spoil) => {
  const { ask, files } = await usedHome();
  const [path] = files();
  spoil(path);
  const spoilt = readFileSync(path);
  expect(await ask()).toBe("pdf");
  expect([readFileSync(path).equals(spoilt), Pack.open(path)?.has("code")]).toEqual([false, true]);
});

it("is not started by a command that needs no cache", async () => {
  const home = homeWith();
  await home.skrt(["version"]);
  expect(existsSync(home.path(".skrt"))).toBe(false);
});
