import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { backdate, claudeHistory, filesIn, SKILLS } from "../parking/support/parking-home";
import { scratch } from "../support/scratch";
import { CLIENTS, type ClientId } from "./support/clients";
import { approveInCodex, BODY, CASES, followOffer, skrt } from "./support/offers";
import { runClient } from "./support/run-client";

describe.each(Object.keys(CASES) as ClientId[])("%s", (id) => {
  const { root, settings, written, args } = CASES[id];

  it("lists less, is offered a parked skill, loads it unasked, and gets its files back", async () => {
    const box = scratch("my home");
    for (const [name, text] of Object.entries(SKILLS))
      box.skill(name, `${text} It is the one to use for that kind of work, from start to end.`, {
        root,
        body: `${BODY} (${name})`,
      });
    for (const [file, text] of Object.entries(settings)) box.write(file, text);
    const full = await runClient(id, box, { args });
    const ours = () =>
      Object.entries(filesIn(box.home)).filter(([path]) =>
        [root, ...Object.keys(settings), ...written].some((one) => path.startsWith(one)),
      );
    const before = ours();

    await skrt(box, "park", ...Object.keys(SKILLS), "--agent", id);
    const approval = id === "codex" ? approveInCodex(box) : "";
    const { listing, offer, last } = await followOffer(id, box);
    // Codex lists a skill's path and no description.
    const listed = id === "codex" ? "pdf-forms/SKILL.md" : SKILLS["pdf-forms"];
    expect(full.listing).toContain(listed);
    expect(listing).not.toContain(listed);
    expect(listing).toContain("skill-router");
    expect(listing.length).toBeLessThan(full.listing.length);
    expect(offer).toContain("pdf-forms");
    expect(offer).not.toContain(BODY);
    expect(last).toContain(`${BODY} (pdf-forms)`);
    expect(await skrt(box, "connect", "--agent", id)).toBe("Nothing to change.\n");

    await skrt(box, "undo");
    if (approval) box.write(".codex/config.toml", box.read(".codex/config.toml").replace(approval, ""));
    expect(ours()).toEqual(before);
  });

  it.each(["--hide", "--move"])("reaches a linked skill after park %s", async (flag) => {
    const box = scratch();
    const file = box.skill("pdf-forms", SKILLS["pdf-forms"], { root: "store (1)", body: BODY });
    mkdirSync(box.path(root), { recursive: true });
    symlinkSync(dirname(file), box.path(root, "pdf-forms"));
    for (const [path, text] of Object.entries(settings)) box.write(path, text);
    CLIENTS[id].prepare?.(box.home);
    await skrt(box, "park", "pdf-forms", flag, "--agent", id);
    if (id === "codex") approveInCodex(box);
    const { listing, last } = await followOffer(id, box);
    expect(listing).not.toContain("pdf-forms");
    expect(last).toContain(BODY);
  });
});

describe("--project", () => {
  function home(id: ClientId) {
    const box = scratch();
    box.skill("pdf-forms", SKILLS["pdf-forms"], { root: CASES[id].root, body: BODY });
    mkdirSync(box.path("other/.git"), { recursive: true });
    const lists = async (cwd: string) =>
      (await runClient(id, { ...box, cwd }, { args: CASES[id].args })).listing.includes(SKILLS["pdf-forms"]);
    return { box, lists };
  }

  it.each(["claude", "gemini", "opencode", "qwen"] as const)("parks in one project of %s alone", async (id) => {
    const { box, lists } = home(id);
    await skrt(box, "park", "pdf-forms", "--project", "--agent", id);
    const { listing, last } = await followOffer(id, box);
    expect(listing).not.toContain(SKILLS["pdf-forms"]);
    expect(last).toContain(BODY);
    expect(await lists(box.path("other"))).toBe(true);
  });

  it.each(["claude", "opencode"] as const)("unparks in one project of %s alone", async (id) => {
    const { box, lists } = home(id);
    await skrt(box, "park", "pdf-forms", "--agent", id);
    await skrt(box, "unpark", "pdf-forms", "--project", "--agent", id);
    expect([await lists(box.cwd), await lists(box.path("other"))]).toEqual([true, false]);
  });
});

it("answers a typed $name of a skill that is parked in Codex", async () => {
  const box = scratch();
  const file = box.skill("pdf-forms", SKILLS["pdf-forms"], { root: ".agents/skills" });
  box.write(".codex/config.toml", `[[skills.config]]\npath = "${file}"\nenabled = true\n`);
  await skrt(box, "park", "pdf-forms", "--agent", "codex");
  approveInCodex(box);
  const { requests, listing } = await runClient("codex", box, { prompt: "use $pdf-forms on it" });
  expect(listing).not.toContain("pdf-forms");
  expect(requests[0]?.text).toContain(`opens ${file}`);
});

it("lets Claude Code read the skill of a parked plugin", async () => {
  const box = scratch();
  const folder = ".claude/plugins/cache/market/tools/1.0.0";
  box.skill("pdf-forms", SKILLS["pdf-forms"], { root: `${folder}/skills`, body: BODY });
  box.write(".claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: { "tools@market": [{ scope: "user", installPath: box.path(folder) }] },
  });
  box.write(".claude/settings.json", { enabledPlugins: { "tools@market": true } });
  await skrt(box, "park", "--plugin", "tools@market");
  const { listing, last } = await followOffer("claude", box);
  expect(listing).not.toContain("pdf-forms");
  expect(last).toContain(BODY);
});

it.each([
  { flags: [], least: 0.7 },
  { flags: ["--hide"], least: 0.85 },
])("takes $least of 117 skills' listing out of Claude Code with park --unused $flags", async ({ flags, least }) => {
  const box = scratch();
  const names = Array.from({ length: 116 }, (_, at) => `team-routine-${100 + at}`);
  const filler =
    "Runs the team's routine for this service: checks its settings, applies the agreed steps, and reports what changed. Use when a teammate asks for that routine by its number or by its purpose.";
  for (const name of names) backdate(box.skill(name, `${name}. ${filler}`), 90);
  backdate(box.skill("pdf-forms", SKILLS["pdf-forms"], { body: BODY }), 90);
  claudeHistory(box, 45, names.slice(0, 9));
  box.write(".claude/settings.json", { cleanupPeriodDays: 999 });
  const own = (listing: string) =>
    listing
      .split("\n")
      .filter((line) => /^- (team-routine|pdf-forms|skill-router)/.test(line))
      .join("\n").length;
  const before = own((await runClient("claude", box)).listing);

  expect(await skrt(box, "park", "--unused", ...flags)).toContain("Park 108 skills");
  const { listing, last } = await followOffer("claude", box);
  expect(1 - own(listing) / before).toBeGreaterThanOrEqual(least);
  expect(last).toContain(BODY);
});
