import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { UserError } from "../../src/base/errors";
import { doctorReport } from "../../src/library/doctor";
import { connectionStatus, type PlanRequest } from "../../src/library/parking";
import { parkingHome, SKILLS } from "./support/parking-home";

const NAMES = Object.keys(SKILLS);
const FOLDERS = { claude: ".claude/skills", codex: ".codex/skills", gemini: ".gemini/skills" };
const AGENTS = Object.keys(FOLDERS) as (keyof typeof FOLDERS)[];
const SETTINGS = [".claude/settings.json", ".codex/config.toml", ".codex/hooks.json", ".gemini/settings.json"];

const name = fc.constantFrom(...NAMES);
const names = fc.oneof(
  { weight: 4, arbitrary: fc.subarray(NAMES, { minLength: 1 }) },
  { weight: 1, arbitrary: fc.constant(["*-*"]) },
);
const agent = fc.constantFrom(...AGENTS);
const agents = fc.subarray(AGENTS);
const rarely = fc.constantFrom(false, false, false, true);
const parking = fc.record({ action: fc.constant("park"), names, agents, hide: fc.boolean(), inProject: rarely });
const plan = fc.oneof(
  parking,
  fc.record({ action: fc.constant("park"), names, agents, move: fc.constant(true) }),
  fc.record({ action: fc.constant("unpark"), names, agents, inProject: rarely }),
  fc.record({ action: fc.constantFrom("apply", "connect", "disconnect", "undo"), agents }),
);
const happening = fc.record({
  kind: fc.constantFrom(
    ...(["rename home", "rename project", "link folder", "update", "reinstall", "delete"] as const),
    ...(["replace settings", "edit set-up", "sync settings", "sync all"] as const),
  ),
  name,
  agent,
});

/** One machine, whose home and project can move. Each agent has its own copy of each skill. */
function machine() {
  const box = parkingHome();
  for (const folder of Object.values(FOLDERS)) box.install(folder);
  const place = { home: box.home, project: "project" };
  const path = (...parts: string[]) => join(place.home, ...parts);
  return { box, place, path, here: () => box.at({ home: place.home, cwd: path(place.project) }) };
}

type Machine = ReturnType<typeof machine>;
type Happening = typeof happening extends fc.Arbitrary<infer Value> ? Value : never;

function happen({ kind, name, agent }: Happening, { box, place, path }: Machine, other: Machine): void {
  const folder = path(FOLDERS[agent]);
  const skill = join(folder, name);
  // On a machine with records of its own, a switch that arrives without its set-up is the user's way to disable a skill.
  const bringsSetup = kind === "sync all" || existsSync(other.path(".skrt/state/parking.json"));
  const syncs = kind.startsWith("sync") ? [...SETTINGS, ...(bringsSetup ? [".skrt/setup.json"] : [])] : [];
  for (const file of syncs) if (existsSync(path(file))) cpSync(path(file), other.path(file));
  // A sync tool brings the router skills too, which are what tells the other machine that these switches may be ours.
  for (const router of syncs.length > 0
    ? Object.values(FOLDERS).map((each) => join(each, "skill-router", "SKILL.md"))
    : [])
    if (existsSync(path(router))) cpSync(path(router), other.path(router));
  if (kind === "rename home") {
    renameSync(place.home, `${place.home}+`);
    place.home += "+";
  }
  if (kind === "rename project") {
    renameSync(path(place.project), path(`${place.project}+`));
    place.project += "+";
  }
  if (kind === "link folder" && !lstatSync(folder).isSymbolicLink()) {
    renameSync(folder, path(`dotfiles-${agent}`));
    symlinkSync(`../dotfiles-${agent}`, folder);
  }
  if (kind === "update" && existsSync(skill)) writeFileSync(join(skill, "SKILL.md"), "More.\n", { flag: "a" });
  if (kind === "delete" || kind === "reinstall") rmSync(skill, { recursive: true, force: true });
  if (kind === "reinstall") box.skill(name, "Reinstalled.", { root: folder });
  if (kind === "replace settings")
    for (const file of SETTINGS) if (file.includes(agent)) rmSync(path(file), { force: true });
  if (kind === "edit set-up" && existsSync(path(".skrt/setup.json"))) {
    const setup = JSON.parse(readFileSync(path(".skrt/setup.json"), "utf8"));
    const wishes = { ...setup.agents?.[agent] };
    const parked: string[] = wishes.parked ?? [];
    wishes.parked = parked.includes(name) ? parked.filter((each) => each !== name) : [...parked, name];
    box.write(path(".skrt/setup.json"), { ...setup, agents: { ...setup.agents, [agent]: wishes } });
  }
}

/** Nothing is ever disabled here, so whatever an agent does not list in full is out of its listing through parking. */
async function expectNoneStranded({ here, path }: Machine): Promise<void> {
  const { host, offers } = here();
  const statuses = await connectionStatus(host);
  const shelf = existsSync(path(".skrt/shelf"))
    ? readdirSync(path(".skrt/shelf"), { recursive: true, encoding: "utf8" })
    : [];
  for (const report of (await doctorReport(host)).agents) {
    const problems = statuses
      .find(({ agent }) => agent === report.agent)
      ?.drift.map(({ message }) => message)
      .join(" ");
    const offered = await offers(report.agent);
    const shelved = shelf
      .filter((file) => file.endsWith("SKILL.md") && file.includes(report.agent))
      .map((file) => dirname(file).split("/")[1]);
    const hidden = report.skills
      .filter(({ name, reason }) => NAMES.includes(name) && (reason === "parked" || reason === "disabled"))
      .map(({ name }) => name);
    for (const name of [...hidden, ...shelved])
      expect(offered.includes(name ?? "") || problems?.includes(name ?? ""), `${name} in ${report.agent}`).toBe(true);
  }
}

async function run({ here }: Machine, request: PlanRequest): Promise<void> {
  try {
    await here().run(request);
  } catch (error) {
    // A name may fit no skill after a deletion, or two different ones after an update.
    if (!(error instanceof UserError && /No skill|different skills/.test(error.message))) throw error;
  }
}

it.skipIf(process.platform === "win32")(
  "offers every parked skill, or names it as a problem, whatever happens to the files on two machines",
  { timeout: 600_000 },
  async () => {
    const event = fc.tuple(fc.constantFrom(0, 0, 1), fc.oneof(plan, happening));
    await fc.assert(
      fc.asyncProperty(parking, fc.array(event, { minLength: 5, maxLength: 9 }), async (first, events) => {
        const machines = [machine(), machine()] as const;
        await run(machines[0], first as PlanRequest);
        for (const [at, what] of events) {
          const [one, other] = at === 0 ? machines : [machines[1], machines[0]];
          if ("action" in what) await run(one, what as PlanRequest);
          else happen(what, one, other);
          await expectNoneStranded("kind" in what && what.kind.startsWith("sync") ? other : one);
        }
        for (const each of machines) {
          await run(each, { action: "apply" });
          await expectNoneStranded(each);
          expect((await each.here().run({ action: "apply" })).steps, "a second apply").toEqual([]);
          const mendable = (await connectionStatus(each.here().host)).flatMap(({ drift }) =>
            drift.filter(({ command, message }) => command && !message.includes("is gone")),
          );
          expect(mendable).toEqual([]);
        }
      }),
      { seed: 14, numRuns: Number(process.env.SKRT_PROPERTY_RUNS ?? 20), endOnFailure: true },
    );
  },
);
