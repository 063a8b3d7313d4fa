import { existsSync, rmSync } from "node:fs";
import { expect, it } from "vitest";
import { applyPlan, connectionStatus, makePlan } from "../../src/library/parking";
import { AGENT_HOMES, parkingHome } from "./support/parking-home";

it("notices hooks that outlive a deleted ~/.skrt, and disconnects them all the same", async () => {
  const box = parkingHome();
  box.find(...AGENT_HOMES);
  await box.run({ action: "connect" });
  const connected = box.files();
  rmSync(box.path(".skrt"), { recursive: true });
  for (const { drift } of await connectionStatus(box.host)) expect(drift).toMatchObject([{ kind: "launcher" }]);
  await box.run({ action: "disconnect" });
  expect(Object.values(box.files()).filter((text) => text.includes(".skrt"))).toEqual([]);
  expect(existsSync(box.path(".skrt/program"))).toBe(false);
  expect((await connectionStatus(box.host)).flatMap(({ drift }) => drift)).toEqual([]);
  await box.run({ action: "undo" });
  expect(Object.keys(box.files())).toEqual(Object.keys(connected));
});

it("finds no fault with what is parked in another profile of the agent", async () => {
  const box = parkingHome();
  box.find(".claude");
  box.install("work/skills");
  const work = { ...box.host, env: { ...box.env, CLAUDE_CONFIG_DIR: box.path("work") } };
  await applyPlan(work, await makePlan(work, { action: "park", names: ["pdf-forms"] }));
  expect((await box.skrt(["doctor"])).stdout).not.toContain("no longer routed");
});
