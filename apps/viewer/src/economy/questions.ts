// What can be asked of an economy. The CLI, its page and Studio all ask in these terms.
import type {
  Answer,
  Arbitrage,
  Comparison,
  Diff,
  Estimate,
  Exact,
  Expectation,
  Forecast,
  GraphDocument,
  Ledger,
  Milestones,
  Observed,
  Population,
  Profile,
  Sensitivity,
  Share,
  Solution,
  Sweep,
  Values,
  Verdict,
} from "@tickwork/loop-state";

/** A model, and all that a command's flags add to it. */
export interface Subject {
  readonly isShort: boolean;
  /** As its file has it, without `set` or a profile. */
  readonly model: GraphDocument;
  /** As by `--set`: these win over the model and over every profile. */
  readonly set: Values;
  /** The one that answers are about. */
  readonly profile?: Profile;
  readonly mix?: readonly (Share & Profile)[];
  readonly config: Answer["config"];
}

export type DrawnReport = Answer & {
  readonly populations: readonly Omit<Population, "simulation" | "series">[];
};

type Texts = readonly string[];

/** Each kind's question, and then its answer. A `file` is there for the command that repeats it. */
interface Kinds {
  sim: [{ tracked?: Texts; metrics?: Texts; profiles: readonly Profile[] }, DrawnReport];
  milestones: [{ of: string; by?: string }, Milestones];
  ledger: [{ pools?: Texts; by?: string }, Ledger];
  forecast: [{ pools?: Texts }, Forecast];
  sensitivity: [{ metric?: string; change?: number; vary?: Texts }, Sensitivity];
  observed: [{ observed: Observed; file: string }, Comparison];
  solve: [
    {
      vary: Texts;
      target?: Texts;
      maximize?: string;
      minimize?: string;
      exact?: boolean;
      observed?: Observed;
      file?: string;
    },
    Solution,
  ];
  exact: [
    { tracked: Texts; metrics: Texts; budget?: number },
    Partial<Exact> & { readonly metrics: readonly (Estimate & { readonly metric: string })[] },
  ];
  sweep: [{ vary: Texts; metrics: Texts; exact?: boolean }, Sweep];
  diff: [{ file: string; before: Subject; metrics: Texts }, Diff];
  /** `solver` is the address of the `highs` package's files. */
  test: [
    { expectations: readonly Expectation[]; profiles: readonly Profile[]; solver: string },
    readonly Verdict[],
  ];
  arbitrage: [{ currency?: string }, Arbitrage];
}

export type AnswerTo<Kind extends keyof Kinds> = Kinds[Kind][1];

export type Question = {
  [Kind in keyof Kinds]: { readonly kind: Kind; readonly question: Readonly<Kinds[Kind][0]> };
}[keyof Kinds];

export type Answered = {
  [Kind in keyof Kinds]: Extract<Question, { kind: Kind }> & { readonly answer: AnswerTo<Kind> };
}[keyof Kinds];

export interface EconomyData {
  /** The file's name, without its folder. */
  readonly file: string;
  /** Those of the command's flags that chose the profiles. */
  readonly flags: Texts;
  /** The Parameters that are written as percentages. */
  readonly percents: Texts;
  readonly subject: Subject;
  /** None for a single run, which the page makes for itself. */
  readonly answers: readonly Answered[];
}
