// The quality gate. After a refit or a new model, raise a floor that is beaten, and lower one only for a gain elsewhere.

import { describe, expect, it } from "vitest";
import { homeWith, router } from "./library";
import { NEEDS, NEEDS_NONE, SKILLS } from "./quality-set";

const CASES = Object.entries(NEEDS).flatMap(([name, prompts]) => prompts.map((prompt) => ({ name, prompt })));

/** `first` and `caught` count the cases, and `wrong` all prompts. `gap` is the right skill's mean lead in points. */
const FLOORS = {
  multilingual: { search: { first: 67, gap: 53 }, hook: { first: 67, gap: 63, caught: 59, wrong: 1 } },
  minilm: { search: { first: 55, gap: 39 }, hook: { first: 53, gap: 32, caught: 28, wrong: 3 } },
  off: { search: { first: 53, gap: 32 }, hook: { first: 50, gap: 28, caught: 23, wrong: 3 } },
};

const REWORDINGS: ((prompt: string) => string)[] = [
  (prompt) => `${prompt} please`,
  (prompt) => `ok, ${prompt}`,
  (prompt) => `${prompt[0].toUpperCase()}${prompt.slice(1)}${prompt.endsWith("?") ? "" : "."}`,
  (prompt) => prompt.replace(/\?$/, ""),
  (prompt) => prompt.replace(/\b(the|this|these)\b/, "my"),
  (prompt) => prompt.replace(/\b(my|our)\b/, "the"),
];
/** A prompt that scores this near to 60 may cross it by any rewording. */
const NEAR_THE_LINE = 12;

const offersIn = (rows) => rows.slice(0, 3).flatMap(({ name, score }) => (score >= 60 ? [name] : []));

it.each([
  ["join these two PDFs", "pdf"],
  ["make a PowerPoint deck from these results", "pptx"],
  ["帮我做个PPT", "pptx"],
])("is sure that %s is for %s", async (prompt, name) => {
  for (const purpose of [undefined, "hook"] as const) {
    const [first] = await (await router(homeWith(SKILLS), "finish", purpose))(prompt);
    expect([first.name, first.score >= 60], `${purpose ?? "search"}: ${first.score}`).toEqual([name, true]);
  }
});

describe.each(Object.entries(FLOORS))("with the embedder %s", (embedder, floors) => {
  const open = (purpose?: "hook") => router(homeWith(SKILLS, { embedder }), "finish", purpose);

  async function measure(route: Awaited<ReturnType<typeof open>>) {
    const figures = { first: 0, gap: 0, caught: 0, wrong: 0 };
    for (const { name, prompt } of CASES) {
      const rows = await route(prompt);
      const scoreOf = (isIt: boolean) => rows.find((row) => (row.name === name) === isIt)?.score ?? 0;
      figures.first += Number(rows[0]?.name === name);
      figures.gap += (scoreOf(true) - scoreOf(false)) / CASES.length;
      figures.caught += Number(offersIn(rows).includes(name));
      figures.wrong += Number(offersIn(rows).some((offered) => offered !== name));
    }
    for (const prompt of NEEDS_NONE) figures.wrong += Number(offersIn(await route(prompt)).length > 0);
    return figures;
  }

  it("a search finds the right skill as often and as clearly as before", async () => {
    const { first, gap } = await measure(await open());
    expect(first).toBeGreaterThanOrEqual(floors.search.first);
    expect(gap).toBeGreaterThanOrEqual(floors.search.gap);
  });

  it("the hook catches as much as before, and is wrong no more often", async () => {
    const { first, gap, caught, wrong } = await measure(await open("hook"));
    expect(first).toBeGreaterThanOrEqual(floors.hook.first);
    expect(gap).toBeGreaterThanOrEqual(floors.hook.gap);
    expect(caught).toBeGreaterThanOrEqual(floors.hook.caught);
    expect(wrong).toBeLessThanOrEqual(floors.hook.wrong);
  });

  it("no harmless rewording flips the hook", async () => {
    const route = await open("hook");
    const best = async (prompt: string) => (await route(prompt))[0]?.score ?? 0;
    const flips: string[] = [];
    const english = [...CASES.map(({ prompt }) => prompt), ...NEEDS_NONE].filter((prompt) => /^[ -~]+$/.test(prompt));
    for (const prompt of english) {
      const before = await best(prompt);
      if (Math.abs(before - 60) < NEAR_THE_LINE) continue;
      for (const reworded of new Set(REWORDINGS.map((reword) => reword(prompt)).filter((text) => text !== prompt))) {
        const after = await best(reworded);
        if (before >= 60 !== after >= 60) flips.push(`${reworded}: from ${before} to ${after}`);
      }
    }
    expect(flips).toEqual([]);
  });
});
