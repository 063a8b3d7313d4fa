import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { homeWith, router, SKILLS } from "./library";

const best = (rows) => rows[0]?.score ?? 0;

describe.each([
  ["keywords alone", "off", {}],
  ["the multilingual model", "finish", {}],
  ["MiniLM", "finish", { embedder: "minilm" }],
] as const)("ranking with %s", (_, vectors, config) => {
  const open = (skills = SKILLS) => router(homeWith(skills, config), vectors);

  it("gives 100 to a name however it is spaced or cased, and to nothing else", async () => {
    const route = await open();
    for (const request of ["seo-audit", "seo audit", "SEO_Audit", "seoaudit", " ＳＥＯ audit "]) {
      const rows = await route(request);
      expect(rows[0]).toMatchObject({ name: "seo-audit", score: 100, reason: "exact_name" });
      expect(best(rows.slice(1))).toBeLessThan(100);
    }
  });

  it.each([
    ["PDF merge", "pdf"],
    ["用NotebookLM查找资料", "notebooklm"],
    ["fill in this PDF form", "pdf"],
    ["I need to implement a feature with tests first", "test-driven-development"],
    ["make an Excel workbook with a pivot table of our sales", "spreadsheets"],
  ])("finds that %j is for %s", async (request, name) => {
    const [first] = await (await open())(request);
    expect(first.name).toBe(name);
    expect(first.score).toBeGreaterThanOrEqual(vectors === "finish" && !config.embedder ? 60 : 30);
  });

  it("finds nothing for gibberish, and no match for small talk", async () => {
    const route = await open();
    for (const request of ["asdfgh qwerty", "zzzz", "a"]) expect(await route(request)).toEqual([]);
    for (const request of ["what is the weather in Paris", "thanks, that's all", "who wrote Moby Dick?"]) {
      expect(best(await route(request)), request).toBeLessThan(30);
    }
  });

  it("matches a search for an everyday word that a description has", async () => {
    const [first] = await (await open())("merge");
    expect(first.name).toBe("pdf");
    expect(first.score).toBeGreaterThanOrEqual(30);
  });

  it("matches a name only as whole words", async () => {
    const route = await open();
    for (const request of ["this page loads slowly", "add threads to the worker"]) {
      expect(best((await route(request)).filter(({ name }) => name === "ads"))).toBeLessThan(30);
    }
  });

  it.each([
    ["brainstroming", "brainstorming"],
    ["debuging", "systematic-debugging"],
    ["spreads", "spreadsheets"],
    ["audet", "seo-audit"],
  ])("takes %j for %s", async (request, name) => {
    const [first] = await (await open())(request);
    expect(first.name).toBe(name);
    expect(first.score).toBeGreaterThanOrEqual(30);
  });

  it("scores a skill 90 or more when it is asked for, though its name is a common word", async () => {
    const [first] = await (await open())("use the review skill on this");
    expect(first).toMatchObject({ name: "review", requested: true });
    expect(first.score).toBeGreaterThanOrEqual(90);
  });

  it("keeps a skill from what it says it is not for", async () => {
    const route = await open({
      ...SKILLS,
      "sql-tuning": "Tune slow SQL queries and indexes in Postgres. Not for MySQL or SQLite.",
    });
    expect(best(await route("tune these slow SQL queries in Postgres"))).toBeGreaterThanOrEqual(60);
    const rows = await route("tune these slow SQL queries in MySQL");
    expect(best(rows)).toBeLessThan(60);
    expect(rows[0].evidence[0]).toBe("it says that it is not for “mysql”");
  });

  it.each([
    ["小红书的内容怎么策划", "小红书运营与内容策划"],
    ["デバッグしたい", "アプリのデバッグを手伝う"],
    ["디버깅을 도와줘", "프로그램 디버깅 도우미"],
  ])("matches %s by pairs of characters", async (request, description) => {
    const [first] = await (await open({ ...SKILLS, local: description }))(request);
    expect(first).toMatchObject({ name: "local", reason: "cjk_match" });
    expect(first.score).toBeGreaterThanOrEqual(30);
  });

  it("reads past pasted code and logs", async () => {
    const route = await open();
    const log = "2027-01-01 12:00:01 INFO ads.campaign=7 status=200\n".repeat(2000);
    expect((await route(`${log}\nmerge these two PDF documents`))[0].name).toBe("pdf");
    expect(best(await route(`ok, it printed this again\n${log}`))).toBeLessThan(60);
  });
});

describe("ranking by meaning", () => {
  it.each([
    ["把这段录音里的杂音去掉", "audio-cleanup"],
    ["写一封营销邮件", "email-marketing"],
    ["Сделай презентацию для инвесторов", "slides"],
    ["quita el ruido de fondo de esta grabación", "audio-cleanup"],
  ])("matches %s to an English skill", async (request, name) => {
    const [first] = await (await router(homeWith()))(request);
    expect(first.name).toBe(name);
    expect(first.score).toBeGreaterThanOrEqual(30);
  });

  it("works with a single skill", async () => {
    const route = await router(homeWith({ "audio-cleanup": SKILLS["audio-cleanup"] }));
    expect(best(await route("把这段录音里的杂音去掉"))).toBeGreaterThanOrEqual(60);
    expect(best(await route("write a marketing plan for our bakery"))).toBeLessThan(30);
  });

  it.each([["off"], ["minilm"]])(
    "gives another language no arbitrary skill with %s, and says why",
    async (embedder) => {
      const { stdout, stderr } = await homeWith(SKILLS, { embedder }).skrt(["query", "写一封营销邮件"]);
      expect(JSON.parse(stdout)).toMatchObject({ results: [], semantic: false });
      expect(stderr).toContain("multilingual");
    },
  );
});

it("gives 100 to a plugin's skill under the name that agents list", async () => {
  const home = homeWith();
  const installPath = home.path(".claude/plugins/cache/market/tools/1");
  home.skill("lint", "Check the style of the code.", { root: `${installPath}/skills` });
  home.write(".claude/settings.json", { enabledPlugins: { "tools@market": true } });
  home.write(".claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: { "tools@market": [{ scope: "user", installPath }] },
  });
  const route = await router(home, "off");
  expect((await route("tools:lint"))[0]).toMatchObject({ name: "lint", score: 100, reason: "exact_name" });
  expect(best(await route("other:lint"))).toBeLessThan(100);
});

it("gives a request for one plugin's skill that very skill, among others of its name", async () => {
  const home = homeWith();
  const ids = ["one", "two", "three"].map((plugin) => `${plugin}@market`);
  const installPath = (id) => home.path(".claude/plugins/cache", id);
  const paths = ids.map((id) =>
    home.skill("lint", `Check the style, as ${id} does.`, { root: `${installPath(id)}/skills` }),
  );
  home.write(".claude/settings.json", { enabledPlugins: Object.fromEntries(ids.map((id) => [id, true])) });
  const plugins = Object.fromEntries(ids.map((id) => [id, [{ scope: "user", installPath: installPath(id) }]]));
  home.write(".claude/plugins/installed_plugins.json", { version: 2, plugins });
  const route = await router(home, "off", "hook");
  for (const prompt of ["use the two:lint skill", "run two:lint on this", "/two:lint"])
    expect((await route(prompt))[0], prompt).toMatchObject({ path: paths[1], requested: true });
});

describe("the fields", () => {
  it("counts the name above the description, and that above the body", async () => {
    const home = homeWith({ "kiln-log": "Keep notes on firings.", pottery: "Fire a kiln for stoneware." });
    home.skill("bread", "Bake sourdough loaves.", { body: "An oven is hardly a kiln." });
    expect((await (await router(home, "off"))("kiln")).map(({ name }) => name)).toEqual([
      "kiln-log",
      "pottery",
      "bread",
    ]);
  });

  it("reads when_to_use", async () => {
    const home = homeWith();
    home.skill("helper", "Does chores.", { extra: "when_to_use: For reconciling invoices with receipts\n" });
    expect((await (await router(home, "off"))("reconcile invoices"))[0].name).toBe("helper");
  });
});

describe("pins and weights", () => {
  const scoreOf = async (config, request, name) =>
    (await (await router(homeWith(SKILLS, config), "off"))(request)).find((row) => row.name === name);

  it("lift and lower a real match, within 0 to 100", async () => {
    const { score } = await scoreOf({}, "speaker notes", "slides");
    expect(await scoreOf({ pinned: ["slides"] }, "speaker notes", "slides")).toMatchObject({
      score: Math.min(score + 15, 89),
      reason: expect.stringMatching(/\+pinned$/),
    });
    expect((await scoreOf({ weights: { slides: -20 } }, "speaker notes", "slides")).score).toBe(score - 20);
    expect((await scoreOf({ weights: { slides: 500 } }, "speaker notes", "slides")).score).toBe(99);
    expect((await scoreOf({ weights: { slides: 20 } }, "slides", "slides")).score).toBe(100);
  });

  it("never beat a name match", async () => {
    const route = await router(homeWith(SKILLS, { pinned: ["slides"], weights: { slides: 90 } }));
    expect((await route("merge and export a PDF"))[0].name).toBe("pdf");
  });

  it("invent no match: an unmatched pin fills a free row below 30", async () => {
    const route = await router(homeWith(SKILLS, { pinned: ["slides"], weights: { slides: 20, ads: 35 } }));
    expect(await route("zzzz")).toMatchObject([{ name: "slides", score: 10, reason: "pinned" }]);
    expect((await route("seo audit", { top: 1 })).map(({ name }) => name)).toEqual(["seo-audit"]);
  });
});

it("answers any text with whole scores in order, one row for each name", async () => {
  const route = await router(homeWith(SKILLS, { pinned: ["pdf"], weights: { ads: 40, plan: -40 } }), "off");
  const word = fc.oneof(
    fc.constantFrom(...Object.entries(SKILLS).flat().join(" ").split(" "), "constructor", "__proto__"),
    fc.string({ unit: "binary" }),
  );
  const property = fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 12 }), async (words) => {
    const rows = await route(`${words.join(" ")}.`);
    const scores = rows.map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect(scores.every((score) => Number.isInteger(score) && score >= 10 && score <= 100)).toBe(true);
    expect(new Set(rows.map(({ name }) => name)).size).toBe(rows.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
