// The ways in which each kind of draw can fall.
import type { Statement } from "../program/program.ts";

export interface Outcome {
  readonly value: number;
  readonly chance: number;
  /** For a Gate with `drawBy`: the count, and the bounds of the number that it drew. */
  readonly memory?: readonly number[];
}

/** A `drawBy` count fell, which would bring back a roll that is no longer remembered. */
export class CountFell extends Error {
  readonly site: number;

  constructor(site: number) {
    super();
    this.site = site;
  }
}

function possible(chances: readonly number[]): Outcome[] {
  const outcomes: Outcome[] = [];
  for (let value = 0; value < chances.length; value++)
    if (chances[value] > 0) outcomes.push({ value, chance: chances[value] });
  return outcomes;
}

export class Outcomes {
  private readonly diceSums = new Map<string, Outcome[]>();
  private readonly spend: (outcomes: number) => void;

  /** `spend` hears of work before it is done, and may throw. */
  constructor(spend: (outcomes: number) => void) {
    this.spend = spend;
  }

  /** `cellsOf` gives an array's cells. */
  of(
    { draw }: Statement,
    args: readonly number[],
    cellsOf: (array: number) => Float64Array,
  ): Outcome[] {
    const [a, b] = args;
    switch (draw?.kind) {
      case "roll":
        return possible([1 - a, a].map((chance) => Math.min(1, chance)));
      case "dice":
        return this.dice(a, b);
      case "binomial":
        return possible(this.binomial(a, b));
      case "pick": {
        const totals = Array.from(cellsOf(draw.array as number).subarray(0, a));
        return possible(totals.map((total, i) => (total - (totals[i - 1] ?? 0)) / totals[a - 1]));
      }
      case "branch":
        return draw.memory === undefined
          ? possible(sharesOf(args))
          : remembered(draw.site, args, cellsOf(draw.memory));
      default:
        throw new Error("A draw that cannot be listed is refused before the work starts.");
    }
  }

  private dice(count: number, sides: number): Outcome[] {
    const key = `${count}d${sides}`;
    const known = this.diceSums.get(key);
    if (known) return known;
    this.spend(count * sides + ((count - 1) * count * sides * sides) / 100);
    let chances = Float64Array.of(1);
    for (let die = 0; die < count; die++) {
      const next = new Float64Array(chances.length + sides - 1);
      for (let pips = 0; pips < chances.length; pips++) {
        for (let face = 0; face < sides; face++) next[pips + face] += chances[pips] / sides;
      }
      chances = next;
    }
    const outcomes = Array.from(chances, (chance, value) => ({ value, chance }));
    this.diceSums.set(key, outcomes);
    return outcomes;
  }

  /**
   * Starts from the likeliest count and works outwards, because the chance of an extreme count can
   * underflow to 0.
   */
  private binomial(trials: number, p: number): number[] {
    this.spend(trials);
    const weights = new Array<number>(trials + 1).fill(0);
    const mode = Math.min(trials, Math.floor((trials + 1) * p));
    weights[mode] = 1;
    for (let k = mode; k < trials; k++)
      weights[k + 1] = (weights[k] * (trials - k) * p) / ((k + 1) * (1 - p));
    for (let k = mode; k > 0; k--)
      weights[k - 1] = (weights[k] * k * (1 - p)) / ((trials - k + 1) * p);
    return sharesOf(weights);
  }
}

function sharesOf(weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/** The same count brings the same number, so a second roll can only narrow down the first. */
function remembered(
  site: number,
  args: readonly number[],
  [last, ...bounds]: Float64Array,
): Outcome[] {
  const count = args[args.length - 1];
  if (count < last) throw new CountFell(site);
  const [low, high] = count === last ? bounds : [0, 1];
  let end = 0;
  return sharesOf(args.slice(0, -1)).flatMap((share, value) => {
    const [from, to] = [Math.max(low, end), Math.min(high, end + share)];
    end += share;
    return to > from
      ? { value, chance: (to - from) / (high - low), memory: [count, from, to] }
      : [];
  });
}
