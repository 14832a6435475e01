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
  defendingLevel,
  drawTicket,
  type Host,
  loadTicket,
  type MatchRequest,
  type Ticket,
} from "./ticket.ts";
export {
  checkSubmission,
  type MatchRecord,
  replayTicket,
  type Submission,
  submissionOf,
  type Verdict,
  verifyMatch,
} from "./verify.ts";
