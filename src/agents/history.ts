export type HistoryAdapter = object;
