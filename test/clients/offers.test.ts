import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readHistory } from "../../src/usage/learning/counts";
import { filesIn, SKILLS } from "../parking/support/parking-home";
import { DIST, scratch } from "../support/scratch";
import { CLIENT_IDS, CLIENTS } from "./support/clients";
import { node22 } from "./support/install";
import { approveInCodex, BODY, CASES, followOffer, skrt } from "./support/offers";

it.each(CLIENT_IDS)("%s: one offer is ignored and one taken, and the record tells which", async (id) => {
  const box = scratch("my home");
  const { root, settings } = CASES[id];
  for (const [name, text] of Object.entries(SKILLS)) box.skill(name, `${text} `.repeat(6), { root, body: BODY });
  for (const [file, text] of Object.entries(settings)) box.write(file, text);
  CLIENTS[id].prepare?.(box.home);
  await skrt(box, "park", ...Object.keys(SKILLS), "--agent", id);
  if (id === "codex") approveInCodex(box);

  expect((await followOffer(id, box, { script: () => undefined })).offer).toContain("pdf-forms");
  expect((await followOffer(id, box)).last).toContain(BODY);
  // The job that the hook starts must outlive the client, and is all that has read the history so far.
  await expect
    .poll(() => Object.keys(filesIn(box.path(".skrt/state/offers", id))), { timeout: 60_000 })
    .toContain("summary.json");

  // Node 22 can read OpenCode's database.
  const args = [join(DIST, "skrt.js"), "doctor", "--json", "--agent", id];
  const printed = execFileSync(await node22(), args, { cwd: box.cwd, env: box.env, encoding: "utf8" });
  const [{ offers, skills }] = JSON.parse(printed).agents;
  expect(offers).toMatchObject({ prompts: 2, offers: 2, offers_taken: 1, offers_ignored: 1 });
  expect(offers.latest).toMatchObject([{ outcome: "taken" }, { outcome: "ignored" }]);
  expect(offers.tokens_saved).toBeGreaterThan(0);
  expect(skills.find(({ name }) => name === "pdf-forms")).toMatchObject({ offers: 2, offers_taken: 1 });
  expect(readHistory(box.host).get("pdf-forms")).toMatchObject({ uses: [{ here: true }], ignored: [{ here: true }] });
  expect(JSON.stringify(filesIn(box.path(".skrt/state")))).not.toContain("Please fill in");
});
