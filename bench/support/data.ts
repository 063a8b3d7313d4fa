import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export interface BenchSkill {
  id: string;
  folder: string;
  name: string | null;
  repo: string;
  library: boolean;
  text: string;
}

export interface BenchQuery {
  id: string;
  set: string;
  query: string;
  lang: string;
  gold: string[];
  not?: string[];
}

export function readSkills(benchFolder: string): BenchSkill[] {
  return jsonLines(gunzipSync(readFileSync(join(benchFolder, "skills.jsonl.gz"))));
}

export function readQueries(benchFolder: string): BenchQuery[] {
  return ["queries.jsonl", "typed-queries.jsonl"].flatMap((file) => jsonLines(readFileSync(join(benchFolder, file))));
}

/** The library first, so that a small installation is a part of it. */
export function firstSkills(skills: readonly BenchSkill[], count: number): BenchSkill[] {
  return skills.toSorted((a, b) => Number(b.library) - Number(a.library)).slice(0, count);
}

function jsonLines<T>(bytes: Buffer): T[] {
  return bytes
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
