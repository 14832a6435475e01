// Many steps from a saved state, compiled. The kernel takes a stretch of steps at a time: the state
// goes in through a table, and comes out as outputs.
import { Builder } from "../program/builder.ts";
import type { Knob } from "../program/facts.ts";
import { add, atLeast, not, subtract } from "../program/operations.ts";
import { optimise } from "../program/optimise.ts";
import { type Expr, load, type Operation } from "../program/program.ts";
import { between, type Range } from "../program/ranges.ts";
import { withDraws } from "../program/slice.ts";
import type { Player } from "../runtime/player.ts";
import { isTotal, type Program } from "../runtime/program.ts";
import { compile, type Kernel } from "../wasm/compile.ts";

const STRETCH = 1024;
/** The kernel's outputs come in columns of this many runs. Only the first run is made. */
const BATCH = 8;

const AMOUNT = between(0, Number.MAX_VALUE, false);
const COUNT = between(0, Number.MAX_SAFE_INTEGER, true);

/** Numbers of the state that lie side by side, from `place` on. */
interface Span {
  readonly place: Operation;
  readonly length: number;
  readonly range: Range;
  /** The table that brings them in. */
  readonly table: number;
}

export class CompiledSteps {
  private readonly kernel: Kernel;
  private readonly spans: readonly Span[];
  /** The table that holds the number of steps, and for each queue that of what is due in each. */
  private readonly tables: { count: number; dues: number[] };

  /** Gives nothing where the host forbids WebAssembly. */
  static of(program: Program): CompiledSteps | undefined {
    const b = new Builder();
    b.slots = program.slots;
    for (const array of program.arrays) b.arrays.push(array);
    const knobs: Knob[] = [];
    const input = (length: number, range: Range): number => {
      const array = b.table(Array(length).fill(0));
      knobs.push({ array, index: 0, range });
      return array;
    };
    const spanOf = (place: Operation, range: Range, length = 1): Span => ({
      place,
      length,
      range,
      table: input(length, range),
    });
    const eachOf = ({ place, length }: Span, write: (place: Operation, at: Expr) => void): void =>
      length === 1 ? write(place, 0) : b.loop(length, (at) => write(load(place.ref, at), at));
    const bringIn = (span: Span): void =>
      eachOf(span, (place, at) => b.set(place, load(span.table, at)));

    const traits = program.traits.map(({ place, names }) =>
      spanOf(
        place,
        names ? between(0, names.length - 1, true) : between(-AMOUNT.high, AMOUNT.high, false),
      ),
    );
    const state = [
      spanOf(program.step, COUNT),
      ...program.pools.flatMap(({ place, members: { length } }) =>
        length > 0 ? spanOf(place, AMOUNT, length) : [],
      ),
      ...program.counts.map(([id, place]) => spanOf(place, isTotal(id) ? AMOUNT : COUNT)),
    ];
    const count = input(1, between(0, STRETCH, true));
    const dues = program.queues.map(() => input(STRETCH, AMOUNT));
    const sent = program.queues.map(() => b.array(STRETCH));

    traits.forEach(bringIn);
    b.append([...program.blocks.setup, ...program.blocks.start]);
    state.forEach(bringIn);
    for (const array of sent) b.loop(STRETCH, (at) => b.set(load(array, at), 0));
    const goesOn = b.variable(1);
    const pass = (at: Expr): void => {
      for (const [i, { due, delay }] of program.queues.entries()) {
        b.set(due, load(dues[i], at));
        b.when(atLeast(at, delay), () => b.set(due, add(due, load(sent[i], subtract(at, delay)))));
      }
      b.append(program.blocks.step);
      for (const [i, { send }] of program.queues.entries()) b.set(load(sent[i], at), send);
      goesOn.set(not(program.ended));
    };
    b.loop(load(count, 0), pass, goesOn);

    let outputs = 1;
    b.output(0, program.ended);
    for (const span of [...traits, ...state]) {
      eachOf(span, (place, at) => b.output(add(outputs, at), place));
      outputs += span.length;
    }
    for (const array of sent) {
      b.loop(STRETCH, (at) => b.output(add(outputs, at), load(array, at)));
      outputs += STRETCH;
    }
    const body = withDraws(b.current, "samples");
    const whole = { ...program, slots: b.slots, arrays: b.arrays, body, outputs };
    const kernel = compile(optimise(whole, knobs), BATCH, 1);
    return kernel && new CompiledSteps(kernel, [...traits, ...state], { count, dues });
  }

  private constructor(kernel: Kernel, spans: Span[], tables: CompiledSteps["tables"]) {
    this.kernel = kernel;
    this.spans = spans;
    this.tables = tables;
  }

  /** Takes up to that many steps. It stops short of a stretch in which the run ends or fails. */
  advance(player: Player, seed: number, steps: number): void {
    this.kernel.setSeed(0, seed);
    for (let left = steps; left > 0; left -= STRETCH)
      if (!this.stretch(player, Math.min(STRETCH, left))) return;
  }

  private stretch(player: Player, steps: number): boolean {
    const { kernel, spans, tables } = this;
    const { queues } = player.program;
    const from = player.step;
    for (const { place, length, table } of spans)
      for (let index = 0; index < length; index++)
        kernel.setCell({ array: table, index }, player.read(place, index));
    kernel.setCell({ array: tables.count, index: 0 }, steps);
    const dues = new Map(queues.map((queue) => [queue, new Map<number, number>()]));
    for (const { queue, dueStep, amount } of player.pending) {
      const [due, index] = [dues.get(queue), Math.max(0, dueStep - from - 1)];
      if (index < steps) due?.set(index, (due.get(index) ?? 0) + amount);
    }
    const setDues = (share: 0 | 1): void => {
      for (const [i, due] of [...dues.values()].entries())
        for (const [index, amount] of due)
          kernel.setCell({ array: tables.dues[i], index }, share * amount);
    };
    setDues(1);
    const isDone = kernel.run(0, 1) === 1 && kernel.outputs[0] === 0;
    setDues(0);
    if (!isDone) return false;

    let column = 1;
    for (const { place, length } of spans)
      for (let index = 0; index < length; index++)
        player.write(place, kernel.outputs[BATCH * column++], index);
    player.pending = player.pending.filter(({ dueStep }) => dueStep > from + steps);
    const later = queues.flatMap((queue, i) =>
      Array.from({ length: Math.min(steps, queue.delay) }, (_, back) => {
        const at = steps - 1 - back;
        const amount = kernel.outputs[BATCH * (column + i * STRETCH + at)];
        return { queue, dueStep: from + 1 + at + queue.delay, amount };
      }),
    );
    player.enqueue(later.filter(({ amount }) => amount > 0));
    return true;
  }
}
