export type { HistoryOptions, LadderOptions, Rung } from "./ladder.ts";
export { openStore, type StoreOptions } from "./open.ts";
export type { PayoutDifference, RatingDifference, Rebuild } from "./rebuild.ts";
export type { RatingChange, Settlement } from "./settle.ts";
export type { IssueAnswer, MatchStore, SubmitAnswer, SubmitError } from "./store.ts";
