import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { Vectors } from "../../src/search/vectors";
import { scratch } from "../support/scratch";

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, at) => from + at);
const open = (host, keys: number[]) => new Vectors(host, "model", { passageKeys: () => Float64Array.from(keys) });

function fill(vectors: Vectors, vector = Float32Array.of(0, 1), skills = vectors.missing()) {
  for (const skill of skills) vectors.add(skill, vector);
  vectors.save();
}

it("keeps what another process has saved since, and what the file has lost", () => {
  const { host } = scratch();
  const [one, other] = [open(host, [1, 2, 3]), open(host, [4])];
  fill(one, Float32Array.of(1, 0), [0]);
  rmSync(one.path);
  fill(other);
  fill(one);
  expect([...open(host, [1, 2, 3, 4]).cosines(Float32Array.of(0, 1))]).toEqual([0, 1, 1, 1]);
});

it("drops the oldest spare vectors from a full file, and none that is in use", () => {
  const { host } = scratch();
  fill(open(host, range(0, 3100)));
  fill(open(host, [0, 5000]));
  expect(open(host, [0, 1, 3099, 5000]).missing()).toEqual([1]);
});

it("starts again when the model gives another number of dimensions", () => {
  const { host } = scratch();
  fill(open(host, [1]));
  fill(open(host, [1, 2]), Float32Array.of(0, 0, 1));
  expect(open(host, [1, 2]).missing()).toEqual([0]);
});
