import { NO_MATCH_BELOW } from "../../src/ranking/score";
import { runsOf } from "../../src/ranking/words";
import { printTable } from "../support/table";
import { ENGLISH_SETS, inSets, MEASURES, measures, type Outcome, offered, SILENT_SETS, speaks } from "./measures";
import { SUBSET_SIZES, type Trial } from "./trials";

/** Prints what one embedder reaches, and whether 30 and 60 mean the same for every size of library and request. */
export function printCalibration(title: string, outcomes: readonly (Trial & Outcome)[]): void {
  const of = (kind: Trial["kind"], size: Trial["size"]) =>
    outcomes.filter((trial) => trial.kind === kind && trial.size === size);
  const sizes = ["library", "pool"] as const;
  printTable(
    `${title}, cross-validated`,
    ["", ...MEASURES],
    sizes.map((size) => [size, ...measures(of("plain", size))]),
  );

  const row = (label: string, present: readonly Outcome[], absent: readonly Outcome[] = []) => {
    const wanted = inSets(present, [...ENGLISH_SETS, "search"]);
    const both = (measure: typeof speaks, some: readonly Outcome[]) =>
      `${measure(some, NO_MATCH_BELOW)} / ${measure(some)}`;
    return [
      label,
      both(offered, wanted),
      both(speaks, inSets(present, [...SILENT_SETS, "gibberish"])),
      both(speaks, inSets(absent, ENGLISH_SETS)),
    ];
  };
  const isShort = ({ query }: Outcome) => query.lang === "en" && runsOf(query.query).length <= 4;
  printTable(
    `${title}: share that reaches 30 / 60`,
    ["", "right skill, in the top 3", "no skill is needed", "right skill is not installed"],
    [
      ...[...SUBSET_SIZES, ...sizes].map((size) =>
        row(typeof size === "number" ? `${size} skills` : size, of("plain", size), of("absent", size)),
      ),
      row("library, up to four words", of("plain", "library").filter(isShort)),
      row("library, beside a pasted page", of("pasted", "library")),
      row("library, search words", of("search", "library")),
      row("5 skills, search words", of("search", 5)),
      row("library, gibberish", of("gibberish", "library")),
      row("5 skills, gibberish", of("gibberish", 5)),
    ],
  );
}
