export type HookAdapter = object;
