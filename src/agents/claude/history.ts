import type { HistoryAdapter } from "../history";

export const history: HistoryAdapter = {};
