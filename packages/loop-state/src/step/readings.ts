import { plainDecimal } from "@tickwork/determinism";
import { COMPARISONS, type Value } from "../expression/evaluate.ts";
import { evaluateFormulas, type Moment } from "../graph/formulas.ts";
import type { Activator, Actor, Edge, Formula, Plan, Pool, Stage } from "../graph/plan.ts";
import { type Draw, type Luck, pickBranch } from "./draw.ts";

export interface PassStart extends Moment {
  /** 0 for the main pass. */
  readonly round: number;
  readonly luck: Luck;
}

/** What a pass reads from the values committed before it. It draws only when asked, and once. */
export class Readings {
  readonly formulas: ReadonlyMap<Formula, Value>;
  private readonly start: PassStart;
  private readonly opening: readonly number[];
  private readonly drawn = new Map<Edge | Actor, number>();

  constructor(plan: Plan, stage: Stage, start: PassStart, opening: readonly number[]) {
    this.start = start;
    this.opening = opening;
    this.formulas = evaluateFormulas(plan, stage.formulas, start);
  }

  holds({ from, comparison, threshold }: Activator): boolean {
    if (!threshold) return false;
    const base = threshold.parameter ? this.start.parameters[threshold.parameter.index] : 0;
    return COMPARISONS[comparison](this.start.values[from.index], base + threshold.offset);
  }

  isEnabled({ activators, condition }: Actor): boolean {
    const value = condition ? this.formulas.get(condition) : 1;
    return typeof value === "number" && value !== 0 && activators.every((edge) => this.holds(edge));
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
        return value < 0 ? 1 : value;
      }
      case "formula": {
        const value = this.formulas.get(flow.formula);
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

  private roll({ id }: Edge, purpose: Draw["purpose"], index: number, outcomes: number): number {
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
