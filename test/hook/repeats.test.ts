import { appendFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parkingHome, SKILLS } from "../parking/support/parking-home";
import { jsonLines } from "../support/transcripts";

const PROMPT = "fill in, flatten and sign these PDF forms";

async function parkedHome(root = ".claude/skills", options = {}) {
  const box = parkingHome();
  box.install(root);
  await box.run({ action: "park", names: ["pdf-forms"], ...options });
  return box;
}

describe("a skill that was offered in this session", () => {
  it("is offered again whenever the user asks for it by name", async () => {
    const box = await parkedHome();
    const ask = (prompt: string) => box.hook("claude", prompt, { session_id: "one" });
    expect(await ask(PROMPT)).toContain("pdf-forms");
    expect(await ask(PROMPT)).toBe("");
    for (let time = 0; time < 2; time++)
      expect(await ask("use the pdf-forms skill on a.pdf")).toMatch(/^The user named.*\n- pdf-forms/);
  });

  it.each([
    ["claude", ".claude/skills", { type: "system", subtype: "compact_boundary" }],
    ["codex", ".codex/skills", { type: "compacted", payload: { message: "A summary." } }],
    ["qwen", ".qwen/skills", { type: "system", subtype: "chat_compression" }],
  ])("is offered once more after each compaction in %s", async (agent, root, compaction) => {
    const box = await parkedHome(root);
    const transcript_path = box.write("session.jsonl", jsonLines(compaction));
    const ask = () => box.hook(agent, PROMPT, { session_id: "one", transcript_path });
    expect(await ask()).toContain("pdf-forms");
    appendFileSync(transcript_path, jsonLines({ type: "user", text: JSON.stringify(compaction) }));
    expect(await ask()).toBe("");
    appendFileSync(transcript_path, jsonLines(compaction));
    expect(await ask()).toContain("pdf-forms");
    expect(await ask()).toBe("");
  });

  it("is offered again after the hook hears the command that compacts", async () => {
    const box = await parkedHome();
    const ask = (prompt: string) => box.hook("claude", prompt, { session_id: "one" });
    expect(await ask(PROMPT)).toContain("pdf-forms");
    expect(await ask("/compact keep the PDF forms")).toBe("");
    expect(await ask(PROMPT)).toContain("pdf-forms");
  });
});

describe("a typed command", () => {
  it("is left to the agent while the skill is in its listing, whatever the arguments say", async () => {
    const box = await parkedHome();
    for (const command of ["/pdf-forms a.pdf", `/changelog ${PROMPT}`, `/unknown ${PROMPT}`])
      expect(await box.hook("claude", command), command).toBe("");
  });

  it("is answered for a skill of a parked plugin, with or without the plugin's name", async () => {
    const box = parkingHome();
    const installPath = box.path(".claude/plugins/cache/market/office/1");
    const path = box.skill("pdf-forms", SKILLS["pdf-forms"], { root: `${installPath}/skills` });
    box.write(".claude/settings.json", { enabledPlugins: { "office@market": true } });
    box.write(".claude/plugins/installed_plugins.json", {
      version: 2,
      plugins: { "office@market": [{ scope: "user", installPath }] },
    });
    await box.skrt(["park", "--plugin", "office", "--yes"]);
    for (const command of ["/office:pdf-forms a.pdf", "/pdf-forms"])
      expect(await box.hook("claude", command, { session_id: "one" }), command).toContain(path);
    expect(await box.hook("claude", "/other:pdf-forms")).toBe("");
  });

  it("is answered for a shelved skill", async () => {
    const box = await parkedHome(".cursor/skills", { move: true });
    expect(await box.hook("cursor", "/pdf-forms a.pdf")).toContain(box.path(".skrt/shelf"));
  });
});

describe("of copies that differ", () => {
  function twoCopies() {
    const box = parkingHome();
    const claude = box.skill("pdf-forms", SKILLS["pdf-forms"]);
    const codex = box.skill("pdf-forms", SKILLS["pdf-forms"], { root: ".codex/skills", body: "Steps.\n" });
    const paths = async (agent: string, request: string) =>
      (await box.json(["query", "--agent", agent, request])).results.map(({ path }) => path);
    return { box, claude, codex, paths };
  }

  it("each agent gets its own", async () => {
    const { box, claude, codex, paths } = twoCopies();
    await box.run({ action: "park", names: [claude, codex] });
    for (const request of [PROMPT, "pdf-forms", "use the pdf-forms skill"]) {
      expect([await paths("claude", request), await paths("codex", request)]).toEqual([[claude], [codex]]);
      expect(await box.hook("codex", request)).toContain(codex);
    }
  });

  it("an agent in which its own is disabled gets none", async () => {
    const { box, claude, codex, paths } = twoCopies();
    box.write(".codex/config.toml", `[[skills.config]]\npath = ${JSON.stringify(codex)}\nenabled = false\n`);
    expect([await paths("claude", PROMPT), await paths("codex", PROMPT)]).toEqual([[claude], []]);
  });

  it("an agent gets the one that it loads, not the one that this shadows", async () => {
    const { box, claude, paths } = twoCopies();
    box.skill("pdf-forms", SKILLS["pdf-forms"], { root: "project/.claude/skills", body: "Other steps." });
    expect(await paths("claude", PROMPT)).toEqual([claude]);
  });
});
