import { readdirSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { filesIn, parkingHome } from "../parking/support/parking-home";

const PROMPT = "fill in, flatten and sign these PDF forms for Zanzibar";

async function parkedHome() {
  const box = parkingHome();
  box.install(".claude/skills");
  await box.run({ action: "park", names: ["pdf-forms"] });
  return box;
}

describe("the hook's record", () => {
  it("has every prompt and offer of hooks that run at once, and none of their words", async () => {
    const box = await parkedHome();
    const prompts = [PROMPT, "thanks", PROMPT, "ok", PROMPT, "yes", PROMPT, ""];
    await Promise.all(prompts.map((prompt, at) => box.hook("claude", prompt, { session_id: `session-${at}` })));
    const [{ offers, skills }] = (await box.json(["doctor", "--json"])).agents;
    expect(offers).toMatchObject({ prompts: 7, offers: 4 });
    expect(offers.latest[0]).toMatchObject({ name: "pdf-forms", score: expect.toSatisfy((score) => score >= 60) });
    expect(skills.find(({ name }) => name === "pdf-forms").offers).toBe(4);
    expect(JSON.stringify(filesIn(box.path(".skrt/state")))).not.toMatch(/zanzibar|session-/i);
    const folder = box.path(".skrt/state/offers/claude");
    const [log] = readdirSync(folder).sort();
    if (process.platform !== "win32") expect(statSync(`${folder}/${log}`).mode & 0o777).toBe(0o600);
  });

  it("costs no answer when it cannot be written", async () => {
    const box = await parkedHome();
    box.write(".skrt/state/offers", "a file in the folder's place");
    expect(await box.hook("claude", PROMPT)).toContain("pdf-forms");
  });
});
