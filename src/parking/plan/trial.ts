import type { AgentContext } from "../../agents/context";
import type { Refusal } from "../../agents/control";
import type { Entry, Listing, Renderer } from "../../agents/listing";
import type { Patch } from "../../setup/patch";
import { budgetAfter, effectOf, entriesAfter, listingAfter } from "./effects";
import { adding, type Effect, type Step } from "./plan";
import { routerPatch } from "./router-skill";
import { pluginPatch, switchPatch } from "./switches";
import type { AgentView } from "./view";

/**
 * Tries patches out on one agent's listing, by the agent's own rules, and changes no file. Parking connects the agent,
 * so every trial includes the router skill.
 */
export class ParkingTrial {
  private router: Patch | undefined;

  constructor(
    readonly context: AgentContext,
    readonly view: AgentView,
    private readonly render: Renderer,
  ) {}

  listingAfter(patches: readonly Patch[]): Listing {
    return listingAfter(this.view, this.render, this.stepsFor(patches));
  }

  /** Makes a function that tries one budget after another on the listing that these patches leave. */
  budgetsAfter(patches: readonly Patch[]): (budget: Patch) => Listing {
    const entries = entriesAfter(this.view, this.withRouter(patches));
    return (budget) => this.render(entries, budgetAfter(this.view, [adding(budget)]));
  }

  effectOf(patches: readonly Patch[]): Effect {
    return effectOf(this.view, this.render, this.stepsFor(patches));
  }

  /** Returns what parking these entries would save. One that has no switch stays as it is. */
  effectOfParking(entries: readonly Entry[]): Effect {
    return this.effectOf(entries.flatMap((entry) => patchIn(switchPatch(this.context, this.view, entry, "park"))));
  }

  effectOfParkingPlugin(id: string): Effect {
    const { plugins, entries } = this.view.inventory;
    const plugin = plugins.find((each) => each.id === id);
    if (!plugin) return this.effectOf([]);
    const whole = pluginPatch(this.context, this.view, plugin);
    return whole ? this.effectOf(patchIn(whole)) : this.effectOfParking(entries.filter((each) => each.plugin === id));
  }

  private stepsFor(patches: readonly Patch[]): Step[] {
    return patches.length > 0 ? this.withRouter(patches) : [];
  }

  private withRouter(patches: readonly Patch[]): Step[] {
    this.router ??= routerPatch(this.context, this.view);
    return [this.router, ...patches].map(adding);
  }
}

function patchIn(outcome: { patch: Patch } | Refusal): Patch[] {
  return "patch" in outcome ? [outcome.patch] : [];
}
