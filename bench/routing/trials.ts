import { openCatalog } from "../../src/catalog/catalog";
import type { Skill } from "../../src/catalog/skill";
import { everydayWords, functionWords } from "../../src/ranking/common-words";
import type { Library } from "../../src/ranking/skill-index";
import { runsOf } from "../../src/ranking/words";
import { skillSetOf } from "../../src/search/build-keywords";
import { libraryFor } from "../../src/search/skill-set";
import { readConfig } from "../../src/store/config";
import { benchHome } from "../support/home";
import { amongSkills, type Case, type Collection, mostUsed, nameOf } from "./cases";
import { sample, seeded } from "./random";

/** Some skills, indexed by the product's own code. */
export interface Installation extends Library {
  /** Such as "coder, 50 most used". */
  title: string;
  kind: "whole" | "most used" | "random";
  names: string[];
  /** What a model reads of each skill. */
  passages: string[];
}

/** One case put to one installation. */
export interface Trial extends Case {
  installation: Installation;
}

export const SMALL_SIZES = [5, 50];
/** The share of cases that are also put to random parts. All of them would double the time of a fit. */
const SHARE_IN_PARTS = 0.35;

/** Puts each case to its whole collection and to small parts of it, with and without the skill that it needs. */
export async function makeTrials(collection: Collection): Promise<Trial[]> {
  const home = benchHome(collection.skills);
  const skills = (await openCatalog(home.host, readConfig(home.host))).skills();
  const install = (some: readonly Skill[], kind: Installation["kind"], size: number) =>
    installation(some, kind, `${collection.name}, ${size}${kind === "whole" ? "" : ` ${kind}`}`);
  const put = (one: Case, installation: Installation) => ({ ...amongSkills(one, installation.names), installation });

  const whole = install(skills, "whole", collection.skills.length);
  const cases = [...collection.cases, ...(collection.name === "library" ? [...searches(whole), ...gibberish()] : [])];
  const trials = cases.map((one) => put(one, whole));
  for (const size of SMALL_SIZES) {
    const used = mostUsed(collection, size);
    const names = used.skills.map(nameOf);
    const popular = install(
      skills.filter(({ name }) => names.includes(name)),
      "most used",
      size,
    );
    trials.push(...used.cases.map((one) => put(one, popular)));

    const shuffled = sample(skills, skills.length, seeded(`parts of ${size}`));
    const parts = Array.from({ length: Math.ceil(skills.length / size) }, (_, at) =>
      install(shuffled.slice(Math.min(at * size, skills.length - size)).slice(0, size), "random", size),
    );
    for (const one of sample(cases, Math.round(SHARE_IN_PARTS * cases.length), seeded(`cases for ${size}`))) {
      const withNeed = parts.filter(({ names }) => names.includes(one.needs[0] ?? "")).slice(0, 1);
      const others = parts.filter((part) => !withNeed.includes(part));
      trials.push(...[...withNeed, ...sample(others, 1, seeded(one.id))].map((part) => put(one, part)));
    }
  }
  await home.remove();
  return trials;
}

function installation(skills: readonly Skill[], kind: Installation["kind"], title: string): Installation {
  const set = skillSetOf(skills);
  const { index, skillAt } = libraryFor(set);
  const offered = Array.from({ length: index.size }, (_, id) => skillAt(id));
  const passages = offered.map((_, id) => set.keywords.passage(id));
  return { title, kind, index, passages, skillAt: (id) => offered[id], names: skills.map(({ name }) => name) };
}

/** What someone types into a search box: one to three words from the start of a skill's name and description. */
function searches({ passages, skillAt }: Installation): Case[] {
  return passages.flatMap((passage, id) => {
    const name = skillAt(id)?.names[0];
    const random = seeded(`search ${name}`);
    const words = runsOf(passage).filter((word) => !functionWords.has(word) && !everydayWords.has(word));
    const text = sample([...new Set(words)].slice(0, 10), 1 + Math.floor(3 * random()), random).join(" ");
    return name ? [generated("search", name, text, [name])] : [];
  });
}

/** Fingers dragged over a keyboard. */
function gibberish(): Case[] {
  const keys = "qwertyuiopasdfghjklzxcvbnm";
  return Array.from({ length: 150 }, (_, at) => {
    const random = seeded(`gibberish ${at}`);
    const word = () => {
      const [start, length] = [Math.floor(20 * random()), 4 + Math.floor(4 * random())];
      return random() < 0.5 ? keys.slice(start, start + length) : sample([...keys], length, random).join("");
    };
    return generated("gibberish", String(at), Array.from({ length: 1 + (at % 4) }, word).join(" "), []);
  });
}

function generated(set: string, key: string, text: string, needs: string[]): Case {
  return { id: `${set} ${key}`, set, text, lang: "en", group: key, needs, fine: [], avoid: [] };
}
