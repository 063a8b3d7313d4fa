import { describe, expect, it } from "vitest";
import { homeWith, SKILLS } from "../ranking/library";
import { scratch } from "../support/scratch";

const keywordsHome = (skills = SKILLS) => homeWith(skills, { embedder: "off" });

describe("skrt query", () => {
  it("prints the Go tool's JSON, in its order", async () => {
    const home = homeWith();
    const { stdout, stderr, code } = await home.skrt(["query", "merge", "--top", "1", "PDF files <&>"]);
    const result = JSON.parse(stdout);
    expect([code, stderr, stdout]).toEqual([0, "", `${JSON.stringify(result, null, 2)}\n`]);
    expect(Object.keys(result)).toEqual(["query", "elapsed_ms", "total", "provider", "results", "semantic"]);
    expect(result).toMatchObject({ query: "merge PDF files <&>", total: 1, provider: "local", semantic: true });
    expect(Object.entries(result.results[0])).toEqual([
      ["rank", 1],
      ["name", "pdf"],
      ["score", expect.any(Number)],
      ["path", home.path(".claude/skills/pdf/SKILL.md")],
      ["summary", SKILLS.pdf],
      ["match_reason", "name_in_query"],
    ]);
  });

  it("gives an array when there are no skills", async () => {
    expect(await scratch().json(["pdf"])).toMatchObject({ total: 0, results: [] });
  });

  it("cuts a summary between characters", async () => {
    const { results } = await keywordsHome({ long: `a${"汉".repeat(60)}` }).json(["long"]);
    expect(results[0].summary).toBe(`a${"汉".repeat(39)}...`);
  });

  it("takes flags anywhere, with = or after --, and text that starts with a dash", async () => {
    const home = keywordsHome();
    expect(await home.json(["--top=1", "pdf"])).toMatchObject({ query: "pdf", total: 1 });
    expect(await home.json(["q", "--", "--help"])).toMatchObject({ query: "--help" });
    expect(await home.json(["q", "- fix the pdf"])).toMatchObject({ query: "- fix the pdf" });
    for (const top of ["0", "-1"]) expect(await home.json(["q", "pdf", "--top", top])).toMatchObject({ total: 2 });
    expect((await home.skrt(["q", "--help"])).stdout).toMatch(/^Usage: skrt query/);
  });

  it.each([
    ["q", " "],
    ["q"],
    ["q", "x", "--bogus"],
    ["q", "x", "--top", "abc"],
    ["q", "x", "-p", "bogus"],
    ["q", "x", "--agent", "bogus"],
    ["q", "x", "--as-hook", "-p", "api"],
    ["index", "--bogus"],
  ])("rejects %s %s %s %s", async (...args) => {
    expect(await scratch().skrt(args)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/^skrt: [^\n]+\n$/),
    });
  });

  it("answers by keywords when the model cannot load, and says why", async () => {
    const { stdout, stderr, code } = await homeWith(SKILLS, { embedder: "~/no-such-model" }).skrt(["seo audit"]);
    expect([code, JSON.parse(stdout).semantic, JSON.parse(stdout).results[0].name]).toEqual([0, false, "seo-audit"]);
    expect(stderr).toMatch(/Keywords alone answered.*no-such-model/);
  });

  it("scores as the hook would, which ignores what asks for nothing and fills no row with a pin", async () => {
    const home = homeWith(SKILLS, { embedder: "off", pinned: ["ads"] });
    const input = ["merge and split these PDF documents", "ok, go ahead"].map((query) => JSON.stringify({ query }));
    const { stdout } = await home.skrt(["query", "--as-hook", "--batch", "--explain"], { input: input.join("\n") });
    const [request, reply] = stdout.split("\n", 2).map((line) => JSON.parse(line).results);
    expect(request[0]).toMatchObject({ name: "pdf", evidence: expect.arrayContaining(["the request names it"]) });
    expect(reply).toEqual([]);
  });

  it("explains in plain words", async () => {
    const { stdout } = await keywordsHome().skrt(["q", "--format", "text", "--explain", "mrege PDF documents"]);
    expect(stdout).toContain("- the request names it");
    expect(stdout).toContain("- took “mrege” for “merge”");
  });

  it("lets no skill text control the terminal", async () => {
    const description = "Red\u001b[31m \u009b31m \u202eturned";
    const home = keywordsHome({});
    home.write(
      ".claude/skills/evil/SKILL.md",
      `---\ndescription: "Red\\e[31m \\x9b31m \\u202eturned"\n---\n${description}`,
    );
    for (const args of [["evil"], ["evil", "--format", "text"], ["list"], ["show", "evil"]]) {
      const { stdout } = await home.skrt(args);
      expect(stdout).toContain("turned");
      for (const unsafe of "\u001b\u009b\u202e") expect(stdout).not.toContain(unsafe);
    }
    expect((await home.json(["evil"])).results[0].summary).toBe(description);
  });

  it("answers a batch line for line, past a bad line", async () => {
    const input = '\uFEFF{"query": "pdf"}\r\nnot json\n{"query": "seo audit"}';
    const { stdout, stderr, code } = await keywordsHome().skrt(["query", "--batch"], { input });
    const lines = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines.map(({ results }) => results[0]?.name)).toEqual(["pdf", undefined, "seo-audit"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("line 2")]);
  });
});

describe("the other commands", () => {
  it("list gives each skill's places and agents", async () => {
    const home = keywordsHome({ pdf: SKILLS.pdf });
    const path = home.path(".claude/skills/pdf/SKILL.md");
    expect(await home.json(["list", "--json"])).toMatchObject({
      skills: [
        { name: "pdf", description: SKILLS.pdf, path, places: [path], agents: expect.arrayContaining(["claude"]) },
      ],
      problems: [],
    });
    expect((await home.json(["list", "--json", "--agent", "codex"])).skills).toEqual([]);
  });

  it("show prints a skill, and lists the choices when a name fits several", async () => {
    const home = keywordsHome({});
    const paths = [
      home.skill("pdf", "One", { body: "First steps." }),
      home.skill("pdf", "Two", { root: ".codex/skills" }),
    ];
    const { code, stderr } = await home.skrt(["show", "pdf"]);
    expect(code).toBe(1);
    for (const path of paths) expect(stderr).toContain(path);
    expect((await home.skrt(["show", "~/.claude/skills/pdf"])).stdout).toBe(`${paths[0]}\n\n${home.read(paths[0])}`);
  });

  it("index, version and help keep their forms and exit codes", async () => {
    const home = keywordsHome();
    expect((await home.skrt(["idx", "-f"])).stdout).toMatch(/^Indexed 14 skills from \d+ directories in [\d.]+ms\n/);
    expect((await home.skrt(["-v"])).stdout).toMatch(/^skrt \d+\.\d+\.\d+ /);
    expect(await home.skrt([])).toMatchObject({ code: 1, stdout: (await home.skrt(["--help"])).stdout });
  });
});
