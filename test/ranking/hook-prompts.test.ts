import { describe, expect, it } from "vitest";
import { typedText } from "../../src/ranking/prompt";
import { homeWith, router, SKILLS } from "./library";

const INSTALLED = {
  ...SKILLS,
  "memory-write": "Save a fact or a preference to long-term memory.",
  slack: "Send messages, read channels and search threads in Slack.",
  linear: "Create, search and update issues and projects in Linear.",
  notion: "Read and write pages and databases in a Notion workspace.",
  commit: "Commit the staged changes with a conventional commit message.",
};
const REQUEST = "merge and split these PDF documents";

describe.each([["off"], ["multilingual"], ["minilm"]])("the hook, with the embedder %s", (embedder) => {
  async function open() {
    const route = await router(homeWith(INSTALLED, { embedder }), "finish", "hook");
    const offers = async (prompt: string) =>
      (await route(prompt, { top: 3 })).filter(({ score }) => score >= 60).map(({ name }) => name);
    return { route, offers };
  }

  it("offers no skill for its name in another sense", async () => {
    const { offers } = await open();
    for (const prompt of [
      "leave some slack in the timeout",
      "replace the linear scan with a binary search",
      "the parser has no notion of whitespace",
      "make the interpolation linear instead",
      "I plan to be back after lunch",
      "ok, sounds like a plan",
      "the film got a bad review",
      "go ahead with the plan",
    ])
      expect(await offers(prompt), prompt).toEqual([]);
    expect(await offers("search the threads in our Slack channels for that message")).toEqual(["slack"]);
  });

  it("never offers what the prompt rules out", async () => {
    const { offers } = await open();
    for (const [prompt, name] of [
      ["Fix the typos. Do not use the memory-write skill.", "memory-write"],
      ["save this fact to memory without the memory-write skill", "memory-write"],
      [`${REQUEST}, but don't use the pdf skill`, "pdf"],
      [`${REQUEST}. The pdf skill is not needed.`, "pdf"],
      ["stop using the slack and linear skills", "linear"],
      ["rename it and don't commit the staged changes", "commit"],
      ["合并这些 PDF，不要用 pdf 技能", "pdf"],
      ["une estos PDF, no uses la skill pdf", "pdf"],
    ])
      expect(await offers(prompt), prompt).not.toContain(name);
  });

  it("always offers what the prompt asks for by name", async () => {
    const { offers } = await open();
    for (const [prompt, ...names] of [
      ["use the pdf skill to merge a.pdf and b.pdf", "pdf"],
      ["don't forget to use the plan skill", "plan"],
      ["why don't you use the `review` skill?", "review"],
      ["Don't use the pdf skill. Use the slides skill.", "slides"],
      ["load the plan and review skills", "plan", "review"],
      ["when you are done, run /commit", "commit"],
      ["use seo-audit on example.com", "seo-audit"],
      ["用plan技能", "plan"],
      [`${"Some words of mine.\n".repeat(60)}Use the ads skill.\n${"More words of mine.\n".repeat(60)}`, "ads"],
    ])
      expect((await offers(prompt)).sort(), prompt).toEqual(names);
  });

  it("scores a prompt the same whatever is wrapped around it", async () => {
    const { route } = await open();
    const noise = "Create Excel workbooks with formulas and pivot tables";
    const bare = await route(REQUEST);
    expect(bare[0]).toMatchObject({ name: "pdf", score: expect.toSatisfy((score) => score >= 60) });
    for (const wrapped of [
      `<ide_selection>${noise}</ide_selection>\n${REQUEST}`,
      `${REQUEST}\n<system-reminder>\n${noise}. Use the ads skill.\n</system-reminder>`,
      `<additional_data><attached_files>${noise}</attached_files></additional_data>\n<user_query>\n${REQUEST}\n</user_query>`,
      `<context>${noise}</context>\n<userRequest>${REQUEST}</userRequest>`,
      `# Context from my IDE setup:\n\n## Open tabs:\n- ${noise}\n\n## My request for Codex:\n${REQUEST}\n`,
      `${REQUEST}\n--- Content from referenced files ---\n${noise}\n--- End of content ---`,
      `[Image #1] ${REQUEST}`,
    ])
      expect(await route(wrapped), wrapped).toEqual(bare);
  });
});

it("keeps the HTML and the components that a person pastes", () => {
  const prompt = "why is <div><Button>Save</Button></div> misaligned next to <my-icon>?";
  expect(typedText(prompt)).toBe(prompt);
});
