import { describe, expect, it, vi } from "vitest";
import { ReportController } from "../../src/extension/report/controller";
import { layOutTiles } from "../../src/extension/report/page/tiles";
import { doctorReport } from "../../src/library/doctor";
import { scratch } from "../support/scratch";

it("gives each skill its part of the treemap, and the smallest of a very long list one tile together", () => {
  const rows = (count, tokens) => Array.from({ length: count }, () => ({ tokens }));
  const categories = [
    { category: "used", rows: rows(2, 1200) },
    { category: "unused", rows: rows(1200, 2) },
  ];
  const tiles = layOutTiles(categories, 900, 300);
  expect(tiles).toHaveLength(2 + 1000 + 1);
  for (const { width, height } of tiles.filter(({ category }) => category === "used")) {
    expect((width * height) / (900 * 300)).toBeCloseTo(0.25, 2);
  }
  expect(tiles.find(({ rows }) => rows.length === 200)).toMatchObject({ category: "unused", tokens: 400 });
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
    const controller = new ReportController(actions, post);
    await controller.receive({ type: "load" });
    return { controller, actions, change, post, path };
  }

  it("acts only on well-formed messages about what the report named", async () => {
    const { controller, change, path } = await loaded();
    const refused = [
      null,
      { type: "run" },
      { type: "park", agent: "claude", paths: path },
      { type: "park", agent: "codex", paths: [path] },
      { type: "park-plugin", agent: "claude", plugin: "unknown" },
      { type: "open", path: `${path}.other` },
    ];
    for (const message of refused) await controller.receive(message);
    expect(change).not.toHaveBeenCalled();
  });

  it("parks once on a double click, and then sends a new report", async () => {
    const { controller, change, post, path } = await loaded();
    const message = { type: "park", agent: "claude", paths: [path] };
    await Promise.all([controller.receive(message), controller.receive(message)]);
    expect(change.mock.calls).toEqual([["claude", [path]]]);
    expect(post.mock.calls.map(([sent]) => sent.type)).toEqual(["report", "report"]);
  });

  it("tells the page when the report fails", async () => {
    const { controller, actions, post } = await loaded();
    actions.report.mockRejectedValueOnce(new Error("The disk is gone"));
    await controller.sendReport();
    expect(post).toHaveBeenLastCalledWith({ type: "failed", message: "The disk is gone" });
  });
});
