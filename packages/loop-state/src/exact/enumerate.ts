import type { Plan } from "../graph/plan.ts";
import type { Draw, Luck } from "../step/draw.ts";

/** One way for a draw to fall. */
interface Option {
  readonly probability: number;
  /** The number to give the stepper; for dice, the pips above the least sum. */
  readonly answer: number;
}

/** Calls `act` once for each way that its draws can fall, and gives each result's probability. */
export class Enumerator {
  private readonly diceCounts: Map<string, number>;
  private readonly sums = new Map<string, Option[]>();
  private readonly spend: (passes: number) => void;

  /** `spend` hears of work before it is done, and may throw. */
  constructor(plan: Plan, spend: (passes: number) => void) {
    this.diceCounts = new Map(
      plan.edges.flatMap(({ id, flow }) => (flow.kind === "dice" ? [[id, flow.count]] : [])),
    );
    this.spend = spend;
  }

  each<Result>(
    act: (luck: Luck) => Result,
    take: (result: Result, probability: number) => void,
  ): void {
    const script: { options: Option[]; chosen: number }[] = [];
    this.spend(1);
    do {
      let [asked, probability, pips] = [0, 1, 0];
      const choose = (draw: Draw): number => {
        script[asked] ??= { options: this.optionsOf(draw), chosen: 0 };
        const { options, chosen } = script[asked++];
        probability *= options[chosen].probability;
        return options[chosen].answer;
      };
      const result = act((draw) => {
        if (draw.purpose !== "flow-die") return choose(draw);
        // Only the sum matters, so the first die chooses it and the others make it up.
        if (draw.index === 0) pips = choose(draw);
        const face = Math.min(pips, (draw.outcomes as number) - 1);
        pips -= face;
        return (face + 0.5) / (draw.outcomes as number);
      });
      take(result, probability);
      while (
        script.length > 0 &&
        ++script[script.length - 1].chosen === script[script.length - 1].options.length
      )
        script.pop();
    } while (script.length > 0);
  }

  private optionsOf({ outcomes, purpose, elementId }: Draw): Option[] {
    if (typeof outcomes !== "number") {
      const options = outcomes.map((share, i) => ({
        answer: outcomes[i - 1] ?? 0,
        probability: share - (outcomes[i - 1] ?? 0),
      }));
      const possible = options.filter(({ probability }) => probability > 0);
      this.spend(possible.length - 1);
      return possible.length > 0 ? possible : [{ answer: 0, probability: 1 }];
    }
    const count = purpose === "flow-die" ? (this.diceCounts.get(elementId) ?? 1) : 1;
    this.spend(count * (outcomes - 1));
    if (purpose === "flow-range")
      return Array.from({ length: outcomes }, (_, i) => ({
        answer: (i + 0.5) / outcomes,
        probability: 1 / outcomes,
      }));
    const options = this.sums.get(elementId) ?? this.diceSums(count, outcomes);
    this.sums.set(elementId, options);
    return options;
  }

  private diceSums(count: number, sides: number): Option[] {
    this.spend((count * count * sides * sides) / 2000);
    let chances = Float64Array.of(1);
    for (let die = 0; die < count; die++) {
      const next = new Float64Array(chances.length + sides - 1);
      for (let pips = 0; pips < chances.length; pips++) {
        for (let face = 0; face < sides; face++) next[pips + face] += chances[pips] / sides;
      }
      chances = next;
    }
    return Array.from(chances, (probability, answer) => ({ probability, answer }));
  }
}
