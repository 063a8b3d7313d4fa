import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { applyHistory } from "../../src/ranking/history";
import { scoreOf } from "../../src/ranking/judge";

const HOOK = { purpose: "hook", terms: [] };
const times = (count: number, daysAgo = 1, here = true) => Array(count).fill({ daysAgo, here });
const past = (uses = [], ignored = []) => ({ uses, ignored });

function match(name: string, confidence: number, more = {}) {
  const candidate = { skill: { names: [name] }, refused: [], hits: [], confidence, ...more };
  return { ...candidate, score: scoreOf(confidence, candidate, HOOK) };
}

const ranked = (matches, history, request = HOOK, librarySize = 500) =>
  applyHistory(matches, { request, librarySize }, new Map(Object.entries(history)));
const names = (...call) => ranked(...call).map(({ skill }) => skill.names[0]);
const scoreWith = (history, confidence = -0.5) => ranked([match("a", confidence)], { a: history })[0].score;

describe("history", () => {
  it("brings a used skill over the line, and says by how much", () => {
    const own = match("a", -0.5);
    const [{ score, effect }] = ranked([own], { a: past([...times(3), ...times(2, 1, false)]) });
    expect([own.score < 60, score >= 60]).toEqual([true, true]);
    expect(effect).toEqual({ points: score - own.score, usesHere: 3, usesElsewhere: 2, ignored: 0 });
  });

  it("counts more uses above fewer, this project above others, and recent uses above old ones", () => {
    const scores = [times(8), times(1, 0), times(8, 1, false), times(1, 70), []].map((uses) =>
      scoreWith(past(uses), -1.7),
    );
    expect(new Set(scores).size).toBe(scores.length);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  });

  it("lifts less among a few skills, where most are used", () => {
    const among = (skills: number) => ranked([match("a", -1)], { a: past(times(3)) }, HOOK, skills)[0].score;
    expect(among(5)).toBeLessThan(among(500));
    expect(among(5000)).toBe(among(500));
  });

  it("silences a marginal skill that was ignored again and again, unless it is also used", () => {
    expect(scoreWith(past([], times(1)), 1)).toBeGreaterThanOrEqual(60);
    expect(scoreWith(past([], times(8)), 1)).toBeLessThan(60);
    expect(scoreWith(past(times(20), times(8)), 1)).toBeGreaterThanOrEqual(60);
  });

  it("neither silences a clear request nor makes a match of an unrelated one, however long it is", () => {
    expect(match("a", 2.9).score).toBe(80);
    expect(scoreWith(past([], times(1000, 0)), 2.9)).toBeGreaterThanOrEqual(60);
    expect(scoreWith(past(times(1000, 0)), -4)).toBeLessThan(60);
  });

  it("decides a near tie, but not a clear request", () => {
    const history = { habit: past(times(30)) };
    expect(names([match("new", 1.2), match("habit", 1)], history)).toEqual(["habit", "new"]);
    expect(names([match("new", 1.2), match("habit", 0.2)], history)).toEqual(["new", "habit"]);
  });

  it("leaves a skill that is asked for by name first, and as it was", () => {
    const asked = match("asked", 0, { named: "requested" });
    const [first] = ranked([asked, match("habit", 4.9)], { asked: past([], times(30)), habit: past(times(30)) });
    expect(first).toEqual(asked);
  });

  it("makes no match in a search", () => {
    const vague = match("a", -2);
    expect(ranked([vague], { a: past(times(30)) }, { ...HOOK, purpose: "search" })).toEqual([vague]);
  });

  it("never lowers a skill with no past, nor takes its first place when it leads clearly", () => {
    const events = fc.array(fc.record({ daysAgo: fc.nat(200), here: fc.boolean() }), { maxLength: 40 });
    const rival = fc.record({ behind: fc.double({ min: 0.6, max: 9, noNaN: true }), uses: events, ignored: events });
    const property = fc.property(fc.double({ min: 0, max: 9, noNaN: true }), fc.array(rival), (confidence, rivals) => {
      const leader = match("new", confidence);
      const others = rivals
        .map(({ behind }, at) => match(`r${at}`, confidence - behind))
        .sort((a, b) => b.confidence - a.confidence);
      expect(ranked([leader, ...others], Object.fromEntries(rivals.map((one, at) => [`r${at}`, one])))[0]).toEqual(
        leader,
      );
    });
    fc.assert(property, { seed: 16 });
  });
});
