import * as v from "valibot";
import type { DoctorReport, Saving } from "../../library/display";

const paths = v.array(v.string());

/** What the page sends. The panel takes nothing else. */
export const PageMessageSchema = v.variant("type", [
  /** The page sends this each time it loads, because the editor discards it while its tab is hidden. */
  v.object({ type: v.literal("load") }),
  v.object({ type: v.literal("saving"), agent: v.string(), paths, requestId: v.number() }),
  v.object({ type: v.picklist(["park", "unpark", "disable"]), agent: v.string(), paths }),
  v.object({ type: v.picklist(["park-fit", "park-unused", "connect", "repair", "listing"]), agent: v.string() }),
  v.object({ type: v.literal("park-plugin"), agent: v.string(), plugin: v.string() }),
  v.object({ type: v.literal("open"), path: v.string() }),
]);

export type PageMessage = v.InferOutput<typeof PageMessageSchema>;

/** What the panel sends. */
export type PanelMessage =
  /** With `agent`, the page switches to that agent's tab. */
  | { type: "report"; report: DoctorReport; agent?: string }
  | { type: "failed"; message: string }
  /**
   * This answers the `saving` message with the same `requestId`. The saving is null when it could not be worked out.
   */
  | { type: "saving"; requestId: number; saving: Saving | null };
