import type { HookAdapter } from "../hook";

export const hook: HookAdapter = {};
