import type { ControlAdapter } from "../control";

export const control: ControlAdapter = {};
