import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { Conversation } from "../../src/extension/report/conversation";
import { squarify } from "../../src/extension/report/page/squarify";
import { doctorReport } from "../../src/library/doctor";
import { scratch } from "../support/scratch";

it("gives each tile of the treemap its share of the area, inside the frame and over no other", () => {
  const sizes = fc.array(fc.record({ tokens: fc.integer({ min: 1, max: 600 }) }), { minLength: 1, maxLength: 30 });
  const property = fc.property(sizes, (items) => {
    const total = items.reduce((sum, { tokens }) => sum + tokens, 0);
    const tiles = squarify(items, { x: 0, y: 0, width: 900, height: 300 });
    expect(tiles).toHaveLength(items.length);
    for (const [index, [{ tokens }, a]] of tiles.entries()) {
      expect((a.width * a.height) / (900 * 300)).toBeCloseTo(tokens / total, 6);
      expect(Math.max(a.x + a.width - 900, a.y + a.height - 300)).toBeLessThan(1e-6);
      const overlaps = tiles
        .slice(index + 1)
        .filter(([, b]) => b.x < a.x + a.width - 1e-6 && b.y < a.y + a.height - 1e-6);
      expect(overlaps).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1 });
});

describe("the panel", () => {
  async function loaded() {
    const home = scratch();
    const path = home.skill("pdf", "PDF files");
    const change = vi.fn(async () => {});
    const actions = {
      report: vi.fn(() => doctorReport(home.host)),
      saving: vi.fn(),
      showError: vi.fn(),
      ...{ park: change, parkUnused: change, parkPlugin: change, unpark: change, repair: change, open: change },
      ...{ connect: change, showListing: change },
    };
    const post = vi.fn();
    const conversation = new Conversation(actions, post);
    await conversation.receive({ type: "load" });
    return { conversation, actions, change, post, path };
  }

  it("acts only on well-formed messages about what the report named", async () => {
    const { conversation, change, path } = await loaded();
    const refused = [
      null,
      { type: "run" },
      { type: "park", agent: "claude", paths: path },
      { type: "park", agent: "codex", paths: [path] },
      { type: "park-plugin", agent: "claude", plugin: "unknown" },
      { type: "open", path: `${path}.other` },
    ];
    for (const message of refused) await conversation.receive(message);
    expect(change).not.toHaveBeenCalled();
  });

  it("parks once on a double click, and then sends a new report", async () => {
    const { conversation, change, post, path } = await loaded();
    const message = { type: "park", agent: "claude", paths: [path] };
    await Promise.all([conversation.receive(message), conversation.receive(message)]);
    expect(change.mock.calls).toEqual([["claude", [path]]]);
    expect(post.mock.calls.map(([sent]) => sent.type)).toEqual(["report", "report"]);
  });

  it("tells the page when the report fails", async () => {
    const { conversation, actions, post } = await loaded();
    actions.report.mockRejectedValueOnce(new Error("The disk is gone"));
    await conversation.sendReport();
    expect(post).toHaveBeenLastCalledWith({ type: "failed", message: "The disk is gone" });
  });
});
