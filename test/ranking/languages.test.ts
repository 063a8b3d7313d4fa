import { describe, expect, it } from "vitest";
import { homeWith, router } from "./library";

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
