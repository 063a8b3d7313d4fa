import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loanwordsIn } from "../../src/ranking/loanwords";
import { runsOf } from "../../src/ranking/words";
import { homeWith, router, SKILLS } from "./library";

describe("glosses", () => {
  it("find a skill whose body alone has the English word", async () => {
    const home = homeWith();
    for (const [name, body] of Object.entries({ alpha: "Bicycles and trains.", beta: "Coffee and tea." })) {
      home.skill(`guide-${name}`, "A practical guide.", { body });
    }
    const route = await router(home);
    const firstGuide = async (request) => (await route(request)).find(({ name }) => name.startsWith("guide")).name;
    expect(await firstGuide("关于咖啡的指南")).toBe("guide-beta");
    expect(await firstGuide("关于自行车的指南")).toBe("guide-alpha");
  });

  it.each([
    ["Werbeanzeigen erstellen", "ads"],
    ["Schreib eine Werbemail an Steuerberater", "email-marketing"],
  ])("answer %s, which could pass for English", async (request, name) => {
    expect((await (await router(homeWith()))(request))[0]?.name).toBe(name);
  });

  it("are named in the evidence", async () => {
    const [first] = await (await router(homeWith()))("写一封营销邮件");
    expect(first.evidence).toContainEqual(expect.stringMatching(/^it speaks of .*“email”/));
  });
});

describe("loanwords", () => {
  const words = "database debug deploy docker excel figma kubernetes marketing postgres python security slide".split(
    " ",
  );
  const index = { spellings: (letter) => words.filter((word) => word.startsWith(letter)) };
  const taken = (request) => loanwordsIn(index, runsOf(request)).map(({ word }) => word);

  it.each([
    ["データベースをデプロイする", ["database", "deploy"]],
    ["セキュリティとマーケティング", ["security", "marketing"]],
    ["ﾊﾟｲｿﾝでエクセルを読む", ["python", "excel"]],
    ["쿠버네티스에서 슬라이드를", ["kubernetes", "slide"]],
    ["피그마 파이썬", ["figma", "python"]],
    ["в постгресе и докере", ["postgres", "docker"]],
    ["오늘 날씨 어때", []],
    ["привет, как дела", []],
  ])("reads %s by its sound", (request, expected) => {
    expect(taken(request)).toEqual(expected);
  });

  it("gives only words of the library, for any run of these scripts", () => {
    const between = (from, to) =>
      fc.integer({ min: from.charCodeAt(0), max: to.charCodeAt(0) }).map(String.fromCharCode);
    const text = fc.string({
      unit: fc.oneof(between("ァ", "ー"), between("가", "힣"), between("а", "ё")),
      maxLength: 300,
    });
    fc.assert(
      fc.property(text, (request) => taken(request).every((word) => words.includes(word))),
      { seed: 1 },
    );
  });

  it.each(["デバッグ", "デバッグして", "디버깅", "디버깅 해줘"])(
    "finds the debugging skill for %s",
    async (request) => {
      const [first] = await (await router(homeWith()))(request);
      expect(first.name).toBe("systematic-debugging");
      expect(first.score).toBeGreaterThanOrEqual(60);
      expect(first.evidence).toContainEqual(expect.stringMatching(/^took “(デバッグ|디버깅)” for “debugging”$/));
    },
  );

  it("leaves them alone without the multilingual model", async () => {
    expect(await (await router(homeWith(SKILLS), "off"))("デバッグ")).toEqual([]);
  });
});
