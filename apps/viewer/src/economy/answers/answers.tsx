import type { ReactNode } from "react";
import type { Answered } from "../../data.ts";
import { ArbitrageView } from "./arbitrage.tsx";
import { ForecastView } from "./forecast.tsx";
import { LedgerView } from "./ledger.tsx";
import { MilestonesView } from "./milestones.tsx";
import { ObservedView } from "./observed.tsx";
import { ReportView } from "./report.tsx";
import { SolutionView } from "./solution.tsx";
import { TornadoView } from "./tornado.tsx";

function AnswerView({ answered: { kind, answer } }: { answered: Answered }): ReactNode {
  switch (kind) {
    case "report":
      return <ReportView report={answer} />;
    case "milestones":
      return <MilestonesView result={answer} />;
    case "ledger":
      return <LedgerView ledger={answer} />;
    case "forecast":
      return <ForecastView forecast={answer} />;
    case "sensitivity":
      return <TornadoView result={answer} />;
    case "solve":
      return <SolutionView solution={answer} />;
    case "observed":
      return <ObservedView comparison={answer} />;
    case "arbitrage":
      return <ArbitrageView result={answer} />;
  }
}

/** The command's answers. They do not follow an edit, so they must not stand beside one. */
export function Answers({
  answers,
  areCurrent,
}: {
  answers: readonly Answered[];
  areCurrent: boolean;
}): ReactNode {
  if (answers.length > 0 && !areCurrent)
    return (
      <p className="note">
        The command's answers were for the model before your edit. Reset to see them again.
      </p>
    );
  return answers.map((answered) => <AnswerView key={answered.kind} answered={answered} />);
}
