import { shellWord } from "../agents/control";
import { andList, count } from "../base/text";
import { DAY_MS, WEEK_MS } from "../base/time";
import { DEFAULT_UNUSED_DAYS } from "../parking/plan/unused";
import { parkRivals } from "./competing";
import type { Advice, AgentReport, Saving, SkillRow } from "./report";
import { isNeverUsed } from "./rows";
import { describeSaving, formatDay } from "./wording";

/** A parked skill used this often in 30 days is worth its place in the listing. */
const OFTEN = 3;
const MAX_UNPARKED = 5;
/** A skill that was ignored this often in 30 days, and not used once, only costs the tokens of its offers. */
const ALWAYS_IGNORED = 5;
const MAX_DISABLED = 3;
/** A listing of this many tokens gets a note even where no history says what is unused. */
const LARGE_LISTING = 4000;

export interface AdviceContext {
  now: number;
  /** What `park --fit` would do, or why it can do nothing. */
  fit: { parks: number; limits: boolean; saving: Saving; obstacle?: string };
  /** Since when the skills that `park --unused` would take have been unused. */
  unusedSince: number;
  /** Why `park --unused` would take none. */
  obstacle?: string;
  /** The unused skills that it would skip, by the reason. */
  spared: Record<string, string[]>;
  /** What parking each of the costliest unused plugins would save. */
  plugins: { id: string; skills: number; saving: Saving }[];
  /** Returns what to call a skill on a command line. */
  nameOf(row: SkillRow): string;
}

/** Returns advice about one agent, the most useful first. */
export function adviseOn(report: AgentReport, context: AdviceContext): Advice[] {
  return [
    noteChange,
    connectFirst,
    parkToFit,
    parkUnused,
    parkPlugins,
    parkRivals,
    unparkFavourites,
    disableIgnored,
    raiseBudget,
    removeCopies,
    noteVersion,
  ].flatMap((advise) => advise(report, context));
}

function noteChange({ listing }: AgentReport): Advice[] {
  return listing.changed ? [{ kind: "note", message: listing.changed }] : [];
}

/** Where an agent sends no descriptions, parking saves little. The gain is that the hook makes skills fire again. */
function connectFirst({ agent, listing, hook }: AgentReport): Advice[] {
  if (!listing.withheld || hook.connected || listing.descriptionsCut + listing.leftOut === 0) return [];
  const message = `${listing.withheld} So a skill fires only when its name is enough. Once connected, the hook offers the skills that fit each prompt, with their descriptions, and they fire again.`;
  return [{ kind: "connect", message, command: `skrt connect --agent ${agent}` }];
}

function noteVersion({ title, version, listing }: AgentReport): Advice[] {
  if (!version?.isNewer || listing.changed) return [];
  const message = `${title} ${version.inUse} is newer than ${version.checked}, the newest version that was checked, so its listing may differ from this one.`;
  return [{ kind: "note", message }];
}

function parkToFit(report: AgentReport, context: AdviceContext): Advice[] {
  const { agent, listing, history } = report;
  const { now, fit } = context;
  if (history.since === null && listing.tokens >= LARGE_LISTING && report.skills.some(({ parkable }) => parkable)) {
    const message = `The listing costs ${count(listing.tokens, "token")} a turn. ${fit.obstacle ?? ""} You can still name skills to park, or give park --fit a size.`;
    return [{ kind: "note", message }];
  }
  if (history.since === null || !advisesFit(report, context)) return [];
  const steps = [
    ...(fit.parks > 0 ? [`parks ${count(fit.parks, "unused skill")}`] : []),
    ...(fit.limits ? ["sets the agent's own budget to match"] : []),
  ];
  const since = formatDay(Math.max(history.since, now - DEFAULT_UNUSED_DAYS * DAY_MS), now);
  const message = `Fitting the listing to the skills used since ${since} ${describeSaving(fit.saving, listing.estimated)}. It ${andList(steps)}, and the hook offers any of them when a prompt needs it.`;
  return [{ kind: "park-fit", message, command: `skrt park --fit --agent ${agent}` }];
}

/** A few days of history do not yet show which skills someone uses. */
function advisesFit({ history }: AgentReport, { now, fit }: AdviceContext): boolean {
  return (history.since ?? now) <= now - WEEK_MS && (fit.parks > 0 || fit.limits) && isWorthwhile(fit.saving);
}

function parkUnused(report: AgentReport, context: AdviceContext): Advice[] {
  const { agent, unused, listing, skills } = report;
  const { now, unusedSince, obstacle, spared, fit } = context;
  // Next to `park --fit`, this is worth advising only if it is the smaller step.
  if (advisesFit(report, context) && (!unused || (unused.paths.length === fit.parks && !fit.limits))) return [];
  if (!unused) {
    const never = skills.filter((row) => isNeverUsed(row, report)).length;
    const reasons = Object.keys(spared).join(", or ");
    const why = obstacle ?? (reasons && `Those ${reasons} are spared.`);
    return never > 0 && why
      ? [{ kind: "note", message: `${count(never, "skill")} never used, but none is due for parking. ${why}` }]
      : [];
  }
  const subject = `${count(unused.paths.length, "skill")} unused since ${formatDay(unusedSince, now)}`;
  const parking = `parking ${unused.paths.length === 1 ? "it" : "them"} ${describeSaving(unused, listing.estimated)}`;
  if (!isWorthwhile(unused)) return [{ kind: "note", message: `${subject}, but ${parking}.` }];
  return [{ kind: "park-unused", message: `${subject}: ${parking}.`, command: `skrt park --unused --agent ${agent}` }];
}

function parkPlugins({ agent, listing, history }: AgentReport, { now, plugins }: AdviceContext): Advice[] {
  return plugins
    .filter(({ saving }) => isWorthwhile(saving))
    .map(({ id, skills, saving }) => ({
      kind: "park-plugin",
      message: `The plugin ${id} has ${count(skills, "skill")}, unused since ${formatDay(history.since ?? now, now)}: parking it ${describeSaving(saving, listing.estimated)}.`,
      command: `skrt park --plugin ${shellWord(id)} --agent ${agent}`,
      targets: [id],
    }));
}

function unparkFavourites({ agent, skills, offers }: AgentReport, { nameOf }: AdviceContext): Advice[] {
  const favourites = skills
    .filter((row) => row.parked && row.recentUses >= OFTEN)
    .sort((a, b) => b.recentUses - a.recentUses)
    .slice(0, MAX_UNPARKED);
  if (favourites.length === 0) return [];
  const named = favourites
    .map(({ name, realPath, recentUses }) => {
      const taken = offers?.skills.find((skill) => skill.realPath === realPath)?.taken;
      return `${name} (${count(recentUses, "use")}${taken ? `, ${count(taken, "offer")} taken` : ""})`;
    })
    .join(", ");
  return [
    {
      kind: "unpark",
      message: `Parked, but used often in the last 30 days: ${named}.`,
      command: `skrt unpark ${favourites.map((row) => shellWord(nameOf(row))).join(" ")} --agent ${agent}`,
      targets: favourites.map((row) => row.realPath),
    },
  ];
}

/** Each skill is advised alone, because the user may want to keep some of them. */
function disableIgnored({ agent, skills, offers }: AgentReport, { nameOf }: AdviceContext): Advice[] {
  return (offers?.skills ?? [])
    .flatMap(({ realPath, ignored }): Advice[] => {
      const row = ignored >= ALWAYS_IGNORED && skills.find((each) => each.realPath === realPath);
      // The hook offers only what is parked or cut, so any other skill needs nothing done.
      if (!row || row.recentUses > 0 || !(row.parked || row.reason === "budget")) return [];
      const message = `${row.name} was offered and ignored ${count(ignored, "time")} in the last 30 days, and never loaded.`;
      const command = `skrt disable ${shellWord(nameOf(row))} --agent ${agent}`;
      return [{ kind: "disable", message, command, targets: [realPath] }];
    })
    .slice(0, MAX_DISABLED);
}

function raiseBudget(report: AgentReport, context: AdviceContext): Advice[] {
  const { agent, title, listing, hook, unused } = report;
  if (listing.descriptionsCut + listing.leftOut === 0) return [];
  const cost = `${count(listing.uncutTokens, "token")} a turn`;
  const message = listing.budgetAdvice
    ? `Nothing would be cut with ${listing.budgetAdvice}. The listing would then cost ${cost}.`
    : `No setting lets ${title} send everything, which would take ${cost}.`;
  const connect: Advice = {
    kind: "connect",
    message: "Once connected, the hook offers a skill that the budget cut whenever a prompt needs it.",
    command: `skrt connect --agent ${agent}`,
  };
  // Parking connects the agent anyway.
  const isCovered =
    hook.connected || listing.withheld || advisesFit(report, context) || (unused && isWorthwhile(unused));
  // When the agent no longer follows our rules, we cannot tell what a setting would do.
  const budget: Advice[] = listing.changed ? [] : [{ kind: "budget", message }];
  if (isCovered) return budget;
  return listing.budgetAdvice ? [...budget, connect] : [connect, ...budget];
}

function removeCopies({ duplicates }: AgentReport): Advice[] {
  const copies = duplicates.filter(({ identical }) => identical).reduce((sum, { paths }) => sum + paths.length - 1, 0);
  if (copies === 0) return [];
  return [
    {
      kind: "note",
      message: `${count(copies, "listed skill is an exact copy", "listed skills are exact copies")} of another, and can be removed.`,
    },
  ];
}

function isWorthwhile({ tokensBefore, tokensAfter, descriptionsBack }: Saving): boolean {
  return tokensAfter < tokensBefore || descriptionsBack > 0;
}
