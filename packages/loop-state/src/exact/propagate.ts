// Runs a program on all its possible states at once. It forks at each draw, and merges the states
// that have become equal: after each part that draws, and after each pass of a loop.
import type { Distribution } from "../metrics/estimate.ts";
import { Interpreter } from "../program/interpreter.ts";
import type { Optimised } from "../program/optimise.ts";
import { type Block, eachStatement, type Statement } from "../program/program.ts";
import { hasLuck, placeOfArray } from "../program/slice.ts";
import { findCounter } from "./counter.ts";
import { type Live, Liveness } from "./liveness.ts";
import { type Outcome, Outcomes } from "./outcomes.ts";
import { combine, entriesOf, type Inflow } from "./spread.ts";
import { type Layout, restore, type State, States } from "./states.ts";

/** What each piece of work takes from the budget. Its unit is about ten microseconds. */
const COST = { outcome: 1 / 25, state: 1 / 20, item: 1 / 3000, chance: 1 / 3000 };

export class OverBudget extends Error {
  /** For each slot or array, how many values it had among the last states. */
  readonly variety: Map<number, number>;

  constructor(variety: Map<number, number>) {
    super();
    this.variety = variety;
  }
}

/** Takes states to where a part of the program leads them. */
type Mover = (states: readonly State[]) => readonly State[];

/** With more draws than this on one path, merging between them saves more than it costs. */
const DRAWS_TOGETHER = 2;

function mostDraws(block: Block): number {
  return block.reduce((sum, { op, blocks }) => {
    const inside = Math.max(0, ...blocks.map(mostDraws));
    return sum + (op === "draw" ? 1 : op === "loop" && inside > 0 ? Infinity : inside);
  }, 0);
}

/** About how many statements one run of the block takes. */
function longestPath(block: Block): number {
  const inside = ({ op, blocks }: Statement): number =>
    (op === "loop" ? 10 : 1) * Math.max(0, ...blocks.map(longestPath));
  return block.reduce((sum, each) => sum + 1 + inside(each), 0);
}

export class Propagation {
  readonly interpreter: Interpreter;
  private readonly program: Optimised;
  private readonly liveness: Liveness;
  private readonly budget: number;
  /** The slots of loop indexes. All states in one pass have the same index, so states do not store it. */
  private readonly indexes = new Set<number>();
  private counter: ReadonlySet<number> = new Set();
  private latest: readonly State[] = [];
  private spent = 0;
  private ceiling: number;
  /** The outcome that each draw of the current pass takes. */
  private readonly script: { outcomes: Outcome[]; taken: number }[] = [];
  private asked = 0;
  private chance = 1;

  constructor(program: Optimised, budget: number) {
    this.program = program;
    this.budget = budget;
    this.ceiling = budget;
    this.liveness = new Liveness(program.arrays);
    const interpreter = new Interpreter(program, [program.body]);
    this.interpreter = interpreter;
    eachStatement(program.body, ({ op, ref }) => op === "loop" && this.indexes.add(ref));
    const outcomes = new Outcomes((count) => this.spend(count * COST.outcome));
    const cellsOf = (array: number): Float64Array =>
      interpreter.memory.subarray(
        interpreter.offsets[array],
        interpreter.offsets[array] + program.arrays[array].length,
      );
    interpreter.onDraw = (statement, args) => {
      this.script[this.asked] ??= { outcomes: outcomes.of(statement, args, cellsOf), taken: 0 };
      const { outcomes: all, taken } = this.script[this.asked++];
      const { value, chance, memory } = all[taken];
      if (memory) cellsOf(statement.draw?.memory as number).set(memory);
      this.chance *= chance;
      return value;
    };
  }

  /** The distribution of the program's one output. */
  run(usesCounter: boolean): Distribution {
    const { program, interpreter } = this;
    const { memory } = interpreter;
    const end = program.body.findLastIndex((each) => hasLuck([each])) + 1;
    const [main, epilogue] = [program.body.slice(0, end), program.body.slice(end)];
    const live = this.liveness.before(epilogue, new Set());
    this.counter = (usesCounter && findCounter(main, live)) || new Set();
    const certain: Inflow = {
      spread: { first: 0, chances: [1], least: 0, most: 0 },
      shift: 0,
      probability: 1,
    };
    const start = new States(this.layoutOf(new Set()));
    start.add(memory, certain);

    const chances = new Map<number, number>();
    const finish = interpreter.action(epilogue);
    for (const state of this.sequence(main, live, true)(start.list)) {
      for (const [count, chance] of entriesOf(combine(state.inflows, () => {}))) {
        this.spend(COST.outcome);
        restore(state, memory);
        for (const cell of state.layout.counting) memory[cell] += count;
        interpreter.onOutput = (_, value) =>
          void chances.set(value, (chances.get(value) ?? 0) + chance);
        finish();
      }
    }
    return [...chances];
  }

  private layoutOf(live: Live): Layout {
    const { arrays } = this.program;
    const places = [...live].filter((place) => !this.indexes.has(place)).sort((a, b) => a - b);
    const cells = places.flatMap((place) => {
      if (place >= 0) return place;
      const array = placeOfArray(place);
      const { length, values } = arrays[array];
      return Array.from(
        { length: values ? 0 : length },
        (_, i) => this.interpreter.offsets[array] + i,
      );
    });
    return {
      cells: Int32Array.from(cells),
      counting: places.filter((place) => this.counter.has(place)),
    };
  }

  private sequence(block: Block, after: Live, isTop = false): Mover {
    const lives = [after];
    for (const each of block.toReversed())
      lives.push(this.liveness.before([each], lives[lives.length - 1]));
    lives.reverse();
    const size = (live: Live): number =>
      [...live].reduce(
        (sum, place) =>
          sum +
          (place < 0 && !this.program.arrays[placeOfArray(place)].values
            ? this.program.arrays[placeOfArray(place)].length
            : 1),
        0,
      );

    const movers: Mover[] = [];
    // The open stretch starts at `from`, and the last statement in it that draws is at `drawn`.
    let [from, drawn] = [0, -1];
    const close = (to: number): void => {
      if (to > from) movers.push(this.stretch(block.slice(from, to), lives[to]));
      [from, drawn] = [to, -1];
    };
    for (const [at, each] of block.entries()) {
      const draws = mostDraws([each]);
      if (draws > DRAWS_TOGETHER) {
        close(at);
        movers.push(
          each.op === "loop"
            ? this.loop(each, lives[at + 1], isTop)
            : this.branches(each, lives[at + 1]),
        );
        from = at + 1;
      } else if (draws > 0) {
        // Between two draws, merge at the point where the fewest values still matter.
        const cuts =
          drawn < 0
            ? []
            : Array.from({ length: at - drawn }, (_, i) => ({
                to: drawn + 1 + i,
                size: size(lives[drawn + 1 + i]),
              }));
        if (cuts.length > 0)
          close(cuts.reduce((best, cut) => (cut.size <= best.size ? cut : best)).to);
        drawn = at;
      }
    }
    close(block.length);
    return (states) => movers.reduce((now, move) => move(now), states);
  }

  private inflowOf(state: State): Inflow {
    if (state.inflows.length > 1) {
      const spread = combine(state.inflows, (width) =>
        this.spend(width * state.inflows.length * COST.chance),
      );
      state.inflows = [{ spread, shift: 0, probability: 1 }];
    }
    return state.inflows[0];
  }

  private keep(into: States, inflow: Inflow, chance: number, size: number): void {
    const isNew = into.add(this.interpreter.memory, inflow, chance);
    this.spend(COST.outcome + size * COST.item + (isNew ? COST.state : 0));
  }

  /** Runs the block from each state, once for each way that its draws can fall. */
  private stretch(block: Block, after: Live): Mover {
    const { script, interpreter } = this;
    const action = interpreter.action(block);
    const layout = this.layoutOf(after);
    const size = layout.cells.length + longestPath(block);
    return (states) => {
      const next = new States(layout);
      this.latest = next.list;
      for (const state of states) {
        const inflow = this.inflowOf(state);
        do {
          restore(state, interpreter.memory);
          this.asked = 0;
          this.chance = 1;
          action();
          this.keep(next, inflow, this.chance, size);
          while (
            script.length > 0 &&
            ++script[script.length - 1].taken === script[script.length - 1].outcomes.length
          )
            script.pop();
        } while (script.length > 0);
      }
      return next.list;
    };
  }

  private gather(into: States, states: readonly State[]): void {
    for (const state of states) {
      restore(state, this.interpreter.memory);
      this.keep(into, this.inflowOf(state), 1, state.values.length);
    }
  }

  private branches({ op, args, blocks }: Statement, after: Live): Mover {
    const read = this.interpreter.reader(args[0]);
    const movers = blocks.map((block) => this.sequence(block, after));
    const layout = this.layoutOf(after);
    return (states) => {
      const sides = blocks.map((): State[] => []);
      const next = new States(layout);
      for (const state of states) {
        restore(state, this.interpreter.memory);
        const side = sides[op === "if" ? 1 - read() : read()];
        if (side) side.push(state);
        else this.gather(next, [state]);
      }
      for (const [i, side] of sides.entries())
        if (side.length > 0) this.gather(next, movers[i](side));
      return next.list;
    };
  }

  private loop(loop: Statement, after: Live, isSteps: boolean): Mover {
    const { interpreter, budget } = this;
    const [count, goesOn] = loop.args.map((arg) => interpreter.reader(arg));
    const body = this.sequence(loop.blocks[0], this.liveness.before([loop], after));
    const layout = this.layoutOf(after);
    const isPossible = ({ spread, probability }: Inflow): boolean =>
      spread.chances.length > 0 && probability > 1e-290;
    return (states) => {
      const done = new States(layout);
      for (let [going, index] = [states, 0]; ; index++) {
        const [staying, leaving]: State[][] = [[], []];
        for (const state of going) {
          restore(state, interpreter.memory);
          (index < count() && goesOn() ? staying : leaving).push(state);
        }
        this.gather(done, leaving);
        // A loop that only luck can stop goes on for ever, but with a chance that fades away.
        if (!staying.some((state) => isSteps || isPossible(this.inflowOf(state)))) return done.list;
        // Give up early if one step takes a tenth of the budget, and the remaining steps at that
        // cost would take four times all of it.
        if (isSteps)
          this.ceiling = Math.min(
            budget,
            this.spent + Math.max(budget / 10, (4 * budget) / (count() - index)),
          );
        interpreter.memory[loop.ref] = index;
        going = body(staying);
        if (isSteps) this.ceiling = budget;
      }
    };
  }

  private spend(cost: number): void {
    this.spent += cost;
    if (this.spent <= this.ceiling) return;
    const states = this.latest.slice(0, 100_000);
    const variety = Array.from(
      states[0]?.layout.cells ?? [],
      (cell, i) => [cell, new Set(states.map(({ values }) => values[i])).size] as const,
    );
    throw new OverBudget(new Map(variety));
  }
}
