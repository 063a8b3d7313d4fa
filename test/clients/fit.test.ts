import { expect, it } from "vitest";
import { crowdedHome, USED } from "../parking/support/crowded-home";
import { SKILLS } from "../parking/support/parking-home";
import { scratch } from "../support/scratch";
import { runClient } from "./support/run-client";

it("halves Claude Code's listing with park --fit, and still describes every skill in use", async () => {
  const box = scratch();
  crowdedHome(box);
  const before = (await runClient("claude", box)).listing;
  expect((await box.skrt(["park", "--fit", "--yes"])).code).toBe(0);
  const { listing } = await runClient("claude", box);
  expect(listing.length).toBeLessThan(before.length / 2);
  for (const name of [...USED, "skill-router"]) expect(listing).toContain(`- ${name}: `);
  expect(listing).toContain("- pack7:job-14\n");
});

it("lets Claude Code run the router skill's commands without asking", async () => {
  const box = scratch("my home");
  const file = box.skill("pdf-forms", SKILLS["pdf-forms"], { body: "Flatten with the blue stamp." });
  await box.skrt(["park", "pdf-forms", "--yes"]);
  const skill = box.read(".claude/skills/skill-router/SKILL.md");
  const commands = [/~\S+ query .*/.exec(skill)?.[0], /~\S+ show PATH/.exec(skill)?.[0].replace("PATH", `"${file}"`)];
  const { requests } = await runClient("claude", box, {
    args: ["--permission-mode", "manual"],
    script: (_request, turn) => (commands[turn] ? { name: "Bash", input: { command: commands[turn] } } : undefined),
  });
  expect(requests.at(-1)?.text).toMatch(/match_reason.*blue stamp/s);
});
