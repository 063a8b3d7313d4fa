import { appendFileSync, readdirSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { openCatalog } from "../../src/catalog/catalog";
import { readVisibility } from "../../src/hook/visibility";
import { readConfig } from "../../src/store/config";
import { listingOf } from "../support/listing";
import { scratch } from "../support/scratch";

it("keeps what the agent sees over an edit to a body, and works it out again for another description", async () => {
  const box = scratch();
  const path = box.skill("pets", "Feed the zebra.");
  box.write(".claude/settings.json", { disableBundledSkills: true });
  const withBudget = (budget = "1") => ({ ...box.host, env: { ...box.env, SLASH_COMMAND_TOOL_CHAR_BUDGET: budget } });
  // The advice names the budget that the listing fills exactly.
  const host = withBudget((await listingOf("claude", withBudget())).listing.budgetAdvice?.split("=")[1]);
  const hiddenSkill = async () => {
    // A file written moments ago is not trusted to stay as it is.
    await sleep(50);
    const visibility = await readVisibility(host, await openCatalog(host, readConfig(host)), { agent: "claude" });
    return visibility.hiddenAt(0)?.name;
  };
  const cached = () => {
    const folder = box.path(".skrt/cache/results");
    return readdirSync(folder).map((name) => [name, statSync(box.path(folder, name)).ctimeMs]);
  };
  box.write(".skrt/cache/.keep", "");
  expect(await hiddenSkill()).toBeUndefined();
  const before = cached();
  appendFileSync(path, "Then sweep.");
  expect([await hiddenSkill(), cached()]).toEqual([undefined, before]);
  box.skill("pets", "Feed the zebra. ".repeat(60));
  expect(await hiddenSkill()).toBe("pets");
});
