import { readdirSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readHistory } from "../../src/usage/learning/counts";
import { claudeHistory, filesIn, parkingHome } from "../parking/support/parking-home";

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

describe("learning", () => {
  it("reaches the hook with no command run, is explained, and stops when it is turned off", async () => {
    const box = await parkedHome();
    const ask = async () => (await box.json(["query", "--as-hook", "--explain", "sign the PDF"])).results[0];
    const before = await ask();
    claudeHistory(box, 3, ["pdf-forms"]);
    await box.hook("claude", "hello");
    await expect.poll(() => readHistory(box.host).has("pdf-forms"), { timeout: 60_000 }).toBe(true);

    const after = await ask();
    expect(after.score).toBeGreaterThan(before.score);
    expect(JSON.stringify(after)).toMatch(
      new RegExp(`your history adds ${after.score - before.score} points? \\(used in 1 session here\\)`),
    );
    await box.hook("claude", "sign the PDF");
    expect((await box.json(["doctor", "--json"])).agents[0].offers.latest[0].score).toBe(after.score);

    box.write(".skrt/config.json", { embedder: "off", learn: false });
    expect(await ask()).toEqual(before);
  });
});
