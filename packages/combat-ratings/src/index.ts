export {
  type Client,
  type DuelClient,
  type LaneClient,
  loadSavedClient,
  resumeClient,
  type SavedClient,
  startClient,
} from "./client.ts";
export {
  expectedScore,
  NEWCOMER,
  type Rated,
  type RatedMatch,
  rateMatch,
  type Standing,
  tierOf,
} from "./elo.ts";
export {
  type AnyTicket,
  defendingLevel,
  drawTicket,
  type Host,
  loadTicket,
  type MatchRequest,
  type Ticket,
} from "./ticket.ts";
export {
  type AnySubmission,
  checkSubmission,
  type MatchRecord,
  replayTicket,
  type Submission,
  submissionOf,
  type Verdict,
  verifyMatch,
} from "./verify.ts";
