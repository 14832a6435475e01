import { Allowance, type Waiver } from "../models/allowance.ts";
import { checkerBrief, writerBrief } from "../models/briefs.ts";
import { applyCheckerReply } from "../models/checker-reply.ts";
import type { Reply, Request } from "../models/models.ts";
import { plainText } from "../models/plain-text.ts";
import type { CheckedAction } from "../turn/action.ts";
import type { Turn } from "../turn/turn.ts";

/** Between steps 7 and 8 of an AI action: the Writer's prose, then the Checker's changes. */
export function* narrate(
  turn: Turn,
  { skip_ai }: CheckedAction,
  { summaryInterval = 3, waiver }: { summaryInterval?: number; waiver?: Waiver },
): Generator<Request, void, Reply | undefined> {
  const wantsSummary = ++turn.state.turns_since_summary >= summaryInterval;
  if (skip_ai) return;
  const prose = yield { to: "writer", brief: () => writerBrief(turn) };
  if (!prose || "failure" in prose) return;
  turn.prose = plainText(prose.text);
  const reply = yield { to: "checker", brief: () => checkerBrief(turn, wantsSummary) };
  if (reply) applyCheckerReply(turn, reply, new Allowance(turn.game, waiver));
}
