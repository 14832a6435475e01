import { plainDecimal } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";
import type { Activator, Actor, Edge, Plan, Pool } from "../../graph/plan.ts";
import { pickBranch } from "./draw.ts";
import { COMPARISONS, evaluateFormulas } from "./evaluate.ts";

export interface PassStart {
  readonly step: number;
  readonly values: readonly number[];
  readonly parameters: readonly number[];
  /** 0 for the main pass. */
  readonly round: number;
  readonly luck: (draw: object) => number;
}

/** What a pass reads from the values committed before it. It draws only when asked, and once. */
export class Readings {
  private readonly plan: Plan;
  private readonly start: PassStart;
  private readonly opening: readonly number[];
  private readonly drawn = new Map<Edge | Actor, number>();

  constructor(plan: Plan, start: PassStart, opening: readonly number[]) {
    this.start = start;
    this.opening = opening;
    this.plan = plan;
  }

  holds({ from, comparison, threshold }: Activator): boolean {
    if (!threshold) return false;
    const base = threshold.parameter ? this.start.parameters[threshold.parameter.index] : 0;
    return COMPARISONS[comparison](this.start.values[from.index], base + threshold.offset);
  }

  isEnabled({ activators, condition }: Actor): boolean {
    if (!activators.every((edge) => this.holds(edge))) return false;
    return !condition || this.needed(this.valueOf(condition)) !== 0;
  }

  private valueOf(formula) {
    return evaluateFormulas(this.plan, [formula], this.start)[0];
  }

  private needed(value, least = -Infinity) {
    if (typeof value === "number" && value >= least) return value;
    throw new ProblemError({ code: "no-result", message: "A step needs a value that it lacks." });
  }

  /** Stops the run if the flow is negative or has no value. */
  require({ flow }: Edge): void {
    if (flow.kind === "formula") this.needed(this.valueOf(flow.formula), -1e-9);
    if (flow.kind === "parameter" && this.plan.dialect === 3)
      this.needed(this.start.parameters[flow.parameter.index], -1e-9);
  }

  flow(edge: Edge): number {
    const { flow } = edge;
    switch (flow.kind) {
      case "constant":
        return flow.value;
      case "percent":
        return flow.fraction * this.opening[(edge.from as Pool).index];
      case "parameter": {
        const value = this.start.parameters[flow.parameter.index];
        return value < 0 ? Number(this.plan.dialect < 3) : value;
      }
      case "formula": {
        const value = this.valueOf(flow.formula);
        return typeof value === "number" && value > 0 ? value : 0;
      }
      case "range":
        return this.once(
          edge,
          () => flow.low + this.roll(edge, "flow-range", 0, flow.high - flow.low + 1),
        );
      case "dice":
        return this.once(edge, () => {
          let sum = 0;
          for (let die = 0; die < flow.count; die++)
            sum += 1 + this.roll(edge, "flow-die", die, flow.sides);
          return sum;
        });
      case "all":
        throw new Error("The ledger reads `all`.");
    }
  }

  pick(gate: Actor, branches: readonly Edge[]): number {
    const { values, luck } = this.start;
    const step = gate.drawBy
      ? `#${plainDecimal(Math.floor(values[gate.drawBy.index]))}`
      : this.stepKey();
    const draw = (outcomes: number[]): number =>
      luck({ step, elementId: gate.id, purpose: "gate-route", index: 0, outcomes });
    return this.once(gate, () =>
      pickBranch(
        branches.map((edge) => this.flow(edge)),
        draw,
      ),
    );
  }

  private roll({ id }: Edge, purpose: string, index: number, outcomes: number): number {
    return Math.floor(
      this.start.luck({ step: this.stepKey(), elementId: id, purpose, index, outcomes }) * outcomes,
    );
  }

  private stepKey(): string {
    const { step, round } = this.start;
    return round === 0 ? `${step}` : `${step}.${round}`;
  }

  private once(element: Edge | Actor, draw: () => number): number {
    const value = this.drawn.get(element) ?? draw();
    this.drawn.set(element, value);
    return value;
  }
}
