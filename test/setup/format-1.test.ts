import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { parkingHome } from "../parking/support/parking-home";

type Files = Record<string, string | { link: string } | null | false>;

const FIXTURE = readFileSync(join(import.meta.dirname, "support/format-1.json"), "utf8");

/** A home as the first release left it after this many of its plans. `madeIn` is where that home then was. */
function oldHome(madeIn?: string) {
  const box = parkingHome();
  const { differences, skrt }: { differences: Files[]; skrt: Files } = JSON.parse(
    FIXTURE.replaceAll("{HOME}", madeIn ?? box.home),
  );
  const homes = [...differences, skrt].map((files) => {
    for (const [path, content] of Object.entries(files))
      if (content === false) rmSync(box.path(path), { recursive: true, force: true });
    for (const [path, content] of Object.entries(files)) {
      if (content === false) continue;
      mkdirSync(content === null ? box.path(path) : dirname(box.path(path)), { recursive: true });
      if (typeof content === "string") box.write(path, content);
      else if (content) symlinkSync(content.link, box.path(path));
    }
    return box.files();
  });
  return { box, homes: homes.slice(0, -1) };
}

describe.skipIf(process.platform === "win32")("what the first release stored", () => {
  it("is offered as before, with nothing written", async () => {
    const { box } = oldHome();
    expect(await box.offers("claude")).toEqual(["changelog", "deploy", "pdf-forms", "slides", "tools:lint"]);
    expect(await box.offers("codex")).toEqual(["pdf-forms", "slides"]);
    expect(await box.offers("copilot")).toEqual(["deploy", "slides"]);
    // The fixture leaves out the copy of the program.
    expect(new Set(await box.drift())).toEqual(new Set(["launcher", "approval"]));
    expect(existsSync(box.path(".skrt/setup.json"))).toBe(false);
  });

  it("becomes a set-up with apply, which takes the home's path out of the agents' files", async () => {
    const { box, homes } = oldHome();
    await box.run({ action: "apply" });
    expect(box.settings(".skrt/setup.json").agents).toMatchObject({
      claude: {
        parked: ["pdf-forms", "./deploy"],
        hidden: ["changelog"],
        plugins: ["tools@market"],
        shelved: ["slides"],
      },
      codex: { connected: true, parked: ["pdf-forms"], disabled: ["sql-review"], shelved: ["slides"] },
      cursor: { connected: true, shelved: ["slides"] },
    });
    const withPath = Object.entries(box.files()).filter(([, text]) => text.includes(box.home));
    expect(withPath.map(([path]) => path)).toEqual([".claude/plugins/installed_plugins.json"]);
    expect(await box.drift()).toEqual(["approval"]);
    await box.run({ action: "unpark", names: ["sql-review"] });
    await box.run({ action: "disconnect" });
    expect(box.files()).toEqual(homes[0]);
  });

  it.each([false, true])("is undone plan by plan, to the byte (after a new plan: %s)", async (isApplied) => {
    const { box, homes } = oldHome();
    if (isApplied) await box.run({ action: "apply" });
    for (const home of homes.slice(0, isApplied ? undefined : -1).reverse()) {
      await box.run({ action: "undo" });
      expect(box.files()).toEqual(home);
      expect((await box.drift()).filter((kind) => kind !== "approval")).toEqual([]);
    }
    expect(existsSync(box.path(".skrt/setup.json"))).toBe(false);
  });

  it("is merged with a set-up that came from another machine", async () => {
    const { box } = oldHome();
    box.write(".skrt/setup.json", { agents: { claude: { disabled: ["sql-review"] } } });
    await box.run({ action: "apply" });
    expect(box.settings().skillOverrides).toMatchObject({ "pdf-forms": "name-only", "sql-review": "off" });
  });

  it("follows a home that was renamed before the update", async () => {
    const { box } = oldHome("/home/before");
    expect(await box.drift()).toContain("hook");
    await box.run({ action: "disconnect" });
    expect(box.read(".agents/skills/slides/SKILL.md")).toContain("slides job");
    expect(box.settings()).toEqual({ enabledPlugins: { "tools@market": true }, skillOverrides: { changelog: "on" } });
  });
});
