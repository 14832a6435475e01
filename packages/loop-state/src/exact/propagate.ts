import { ProblemError, quote } from "@tickwork/documents";
import { evaluateFormulas, withDependencies } from "../graph/formulas.ts";
import type { Graph } from "../graph/load.ts";
import type { Formula, Pool } from "../graph/plan.ts";
import { grouped } from "../limits.ts";
import type { Distribution } from "../metrics/estimate.ts";
import type { Observation } from "../metrics/metric.ts";
import { ROUNDS_MAX } from "../step/advance.ts";
import { Chain, type ChainState, repeatedLuck } from "./chain.ts";
import { combine, entriesOf, type Inflow, type Mass, totalOf } from "./mass.ts";
import { type Slice, slice } from "./slice.ts";

/** Passes of the stepper. Following cached transitions counts too, at its much lower cost. */
export const BUDGET = 400_000;
const PASS_COST = { transition: 1 / 50, chance: 1 / 3000, formula: 1 / 20 };

/** A counter that moves in fractions or great leaps does not suit a dense list. */
class Sparse extends Error {}
const SHIFT_MAX = 2048;

/** The distribution of an observation. NaN stands for no value, and Infinity for never. */
export function distributionOf(
  graph: Graph,
  observation: Observation,
  steps: number,
  budget: number,
): Distribution {
  const last = observation.kind === "value" ? observation.step : steps;
  const part = slice(graph, observation, last);
  requireRisingCounters(part);
  const carried =
    observation.kind === "value"
      ? part.counters.find(({ initial }) => Number.isInteger(initial))
      : undefined;
  try {
    return new Propagation(part, observation, carried, budget).run(last);
  } catch (error) {
    if (!(error instanceof Sparse)) throw error;
    return new Propagation(part, observation, undefined, budget).run(last);
  }
}

/** A `drawBy` count that can fall would bring an old roll back. */
function requireRisingCounters({ graph: { plan } }: Slice): void {
  const falling = new Set<unknown>([
    ...plan.edges.map(({ from }) => from),
    ...plan.stateEdges
      .filter((edge) => edge.mode === "label" && edge.operator !== "+")
      .map(({ to }) => to),
  ]);
  const gate = plan.actors.find(
    ({ drawBy, inputs }) => drawBy && inputs.length > 0 && falling.has(drawBy),
  );
  if (gate) throw repeatedLuck(gate);
}

/** Rounds that only luck can stop go on for ever, but with a chance that fades away. */
function isAlive(mass: Mass): boolean {
  return [...mass.values()].some(({ chances }) => chances.length > 0);
}

class Propagation {
  private readonly part: Slice;
  private readonly observation: Observation;
  private readonly carried: Pool | undefined;
  private readonly budget: number;
  private readonly chain: Chain;
  /** The observed formula, after the sliced graph's own Registers that it needs. */
  private readonly formulas: Formula[] = [];
  private readonly results = new Map<number, number>();
  private spent = 0;
  private ceiling = Infinity;

  constructor(part: Slice, observation: Observation, carried: Pool | undefined, budget: number) {
    this.part = part;
    this.observation = observation;
    this.carried = carried;
    this.budget = budget;
    if (observation.kind !== "end" && observation.of.kind === "formula") {
      const { uses, ...rest } = observation.of;
      this.formulas = withDependencies([
        { ...rest, uses: uses.map(({ id }) => part.graph.plan.nodes.get(id) as Formula) },
      ]);
    }
    this.chain = new Chain(part, carried, (passes) => this.spend(passes));
  }

  run(steps: number): Distribution {
    const first = this.carried?.initial ?? 0;
    let mass: Mass = new Map([
      [this.chain.start, { first, chances: [1], least: first, most: first }],
    ]);
    for (let step = 0; ; step++) {
      this.settle(mass, step, step === steps);
      if (mass.size === 0) return [...this.results].sort(([a], [b]) => a - b);
      // A step that is dear, and would be far too dear if all the rest were like it, ends the work early.
      const allowance = Math.max(this.budget / 10, (4 * this.budget) / (steps - step));
      this.ceiling = Math.min(this.budget, this.spent + allowance);
      mass = this.advance(mass, step + 1);
      this.ceiling = this.budget;
    }
  }

  /** One step: the main pass and then each round, merging equal states after every one. */
  private advance(before: Mass, step: number): Mass {
    const done = new Map<ChainState, Inflow[]>();
    for (let [mass, round] = [before, 0]; round === 0 || isAlive(mass); round++) {
      const going = new Map<ChainState, Inflow[]>();
      for (const [state, spread] of mass) {
        const transitions =
          round > ROUNDS_MAX
            ? this.chain.explore(state, step, round)
            : this.chain.transitionsOf(state, step);
        this.spend(
          transitions.length * (PASS_COST.transition + spread.chances.length * PASS_COST.chance),
        );
        for (const { to, shift, probability } of transitions) {
          if (!Number.isInteger(shift) || Math.abs(shift) > SHIFT_MAX) throw new Sparse();
          const target = to.inRounds ? going : done;
          const inflows = target.get(to);
          if (inflows) inflows.push({ spread, shift, probability });
          else target.set(to, [{ spread, shift, probability }]);
        }
      }
      mass = this.merge(going);
    }
    return this.merge(done);
  }

  private merge(inflowsByState: Map<ChainState, Inflow[]>): Mass {
    const mass: Mass = new Map();
    for (const [state, inflows] of inflowsByState) {
      mass.set(
        state,
        combine(inflows, (width) => this.spend(width * PASS_COST.chance)),
      );
    }
    return mass;
  }

  /** Moves into the results each state whose observation is now decided. */
  private settle(mass: Mass, step: number, isLast: boolean): void {
    const { observation, carried } = this;
    const add = (value: number, chance: number): void => {
      this.results.set(value, (this.results.get(value) ?? 0) + chance);
    };
    for (const [state, spread] of mass) {
      const { ended, values } = state.frame;
      const came =
        observation.kind === "end"
          ? ended
          : observation.kind === "first" && Math.abs(this.read(values, step)) > 0;
      if (!came && !ended && !isLast) continue;
      mass.delete(state);
      if (observation.kind !== "value") {
        add(came ? step : Infinity, totalOf(spread));
        continue;
      }
      for (const [count, chance] of entriesOf(spread)) {
        add(this.read(carried ? values.with(carried.index, count) : values, step), chance);
      }
    }
  }

  private read(values: readonly number[], step: number): number {
    const { observation, formulas } = this;
    if (observation.kind !== "end" && observation.of.kind === "pool")
      return values[observation.of.index];
    this.spend(PASS_COST.formula);
    const { plan, parameterValues: parameters } = this.part.graph;
    const value = evaluateFormulas(plan, formulas, { step, values, parameters }).get(
      formulas[formulas.length - 1],
    );
    return typeof value === "number" ? value : Number.NaN;
  }

  private spend(passes: number): void {
    this.spent += passes;
    if (this.spent <= this.ceiling) return;
    const states = [...this.chain.states.values()];
    const varied = this.part.graph.plan.pools
      .map(({ id, index }) => ({
        id,
        count: new Set(states.map(({ frame }) => frame.values[index])).size,
      }))
      .filter(({ count }) => count > 1)
      .sort((a, b) => b.count - a.count)
      .slice(0, 4)
      .map(({ id, count }) => `${quote(id)} (${grouped(count)} values)`);
    const cause =
      varied.length > 0
        ? `The states multiply in ${varied.join(", ")}`
        : `There are too many outcomes${this.carried ? ` for ${quote(this.carried.id)}` : ""}`;
    const message = `An exact answer is over the budget of ${grouped(this.budget)} passes. ${cause}. Sample it with "loop sim", take fewer steps, or raise the budget.`;
    throw new ProblemError({ code: "over-budget", message });
  }
}
