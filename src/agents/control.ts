export type ControlAdapter = object;
