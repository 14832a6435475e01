import { type Verdict, verdictsText, verdictWords } from "@tickwork/loop-state";
import type { ReactNode } from "react";
import { Badge, Card, numbered } from "../../ui/layout.tsx";

export function VerdictsView({ verdicts }: { verdicts: readonly Verdict[] }): ReactNode {
  return (
    <Card title="Expectations" note={verdictsText(verdicts)}>
      {numbered(verdicts).map(([i, verdict]) => {
        const { outcome, claim, found, basis, evidence } = verdictWords(verdict);
        return (
          <div key={i} className="verdict">
            <Badge tone={verdict.holds ? "good" : verdict.isClose ? "doubt" : "bad"}>
              {outcome}
            </Badge>{" "}
            {claim}
            <p className="note">
              Found: {found} ({basis}). {evidence}
            </p>
          </div>
        );
      })}
    </Card>
  );
}
