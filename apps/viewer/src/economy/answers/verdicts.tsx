import type { Verdict } from "@tickwork/loop-state";
import type { ReactNode } from "react";
import { count } from "../../ui/format.ts";
import { Badge, Card, numbered } from "../../ui/layout.tsx";
import { withMargin } from "./answer-card.tsx";

function findingOf({ estimate, ofEveryRun, arbitrage, runs, replaySeed }: Verdict): string {
  if (arbitrage) return arbitrage.finding;
  const found = ofEveryRun ? `Fails in ${withMargin(estimate)} of runs` : withMargin(estimate);
  const replay = replaySeed === undefined ? "" : ` Seed ${replaySeed} shows it.`;
  return `${found}, ${runs === 0 ? "exactly" : `from ${count(runs, "run")}`}.${replay}`;
}

export function VerdictsView({ verdicts }: { verdicts: readonly Verdict[] }): ReactNode {
  const held = verdicts.filter(({ holds }) => holds).length;
  return (
    <Card title="Expectations" note={`${held} held, and ${verdicts.length - held} did not.`}>
      {numbered(verdicts).map(([i, verdict]) => (
        <div key={i} className="verdict">
          <Badge tone={verdict.holds ? "good" : verdict.isClose ? "doubt" : "bad"}>
            {verdict.holds ? "Holds" : verdict.isClose ? "Too close to tell" : "Broken"}
          </Badge>{" "}
          {verdict.that}
          {verdict.profile !== undefined && `, for ${verdict.profile}`}
          <p className="note">{findingOf(verdict)}</p>
        </div>
      ))}
    </Card>
  );
}
