// One run on the interpreter, a step at a time.
import { type Problem, ProblemError, quote } from "@tickwork/documents/problems";
import { byId } from "../collections.ts";
import { Causes } from "../live/faults.ts";
import { Interpreter, Stop } from "../program/interpreter.ts";
import { keyedRandom, type Luck, readSeed, type Seed, scriptedRandom } from "../program/luck.ts";
import { type Block, type Expr, isConstant, type Operation } from "../program/program.ts";
import {
  isTotal,
  type Layout,
  type PoolLayout,
  type QueueLayout,
  type TraitLayout,
} from "./program.ts";
import { type ById, badState, checkState, entriesOf, STATE_VERSION, type State } from "./state.ts";

export interface LuckOptions {
  /** Default: the seed that the state began with, or else 1. */
  readonly seed?: Seed;
  /** Replaces the seed's draws, to script them or to use a game's own generator. */
  readonly luck?: Luck;
}

/** A pulse or an amount that is on its way. */
export interface Pending<Queue = QueueLayout> {
  readonly queue: Queue;
  readonly dueStep: number;
  readonly amount: number;
}

/** A Pool, or a member of a family. */
export interface Member {
  readonly id: string;
  readonly pool: PoolLayout;
  readonly index: number;
}

/** NaN if the trait cannot have that value. */
export function traitNumber({ names }: TraitLayout, value: number | string | undefined): number {
  if (!names) return typeof value === "number" ? value : Number.NaN;
  const index = names.indexOf(value as string);
  return index < 0 ? Number.NaN : index;
}

export class Runner<Note extends { kind: string }, Queue extends QueueLayout = QueueLayout> {
  readonly layout: Layout<Note, Queue>;
  readonly members: readonly Member[];
  readonly causes = new Causes();
  readonly interpreter: Interpreter<Note>;
  /** By step, and then by edge id. */
  pending: Pending<Queue>[] = [];
  listener: ((note: Note, values: number[]) => void) | undefined;
  private readonly locate: (problem: Problem) => Problem;
  private readonly compiled = new Map<Block, () => void>();

  constructor(
    layout: Layout<Note, Queue>,
    locate = (problem: Problem): Problem => problem,
    otherBlocks: readonly Block[] = [],
  ) {
    this.layout = layout;
    this.locate = locate;
    this.members = layout.pools.flatMap((pool) =>
      pool.members.map((id, index) => ({ id, pool, index })),
    );
    this.interpreter = new Interpreter(layout, [...Object.values(layout.blocks), ...otherBlocks]);
    this.interpreter.onNote = (note, values) => {
      this.causes.hear(note, values);
      this.listener?.(note, values);
    };
  }

  private addressOf({ op, ref, args }: Operation): number {
    return op === "slot" ? ref : this.interpreter.offsets[ref] + (args[0] as number);
  }

  /** `member` counts on from the place of a family's first. */
  read(place: Expr, member = 0): number {
    return isConstant(place) ? place : this.interpreter.memory[this.addressOf(place) + member] + 0;
  }

  write(place: Operation, value: number, member = 0): void {
    this.interpreter.memory[this.addressOf(place) + member] = value;
  }

  get step(): number {
    return this.read(this.layout.step);
  }

  get hasEnded(): boolean {
    return this.read(this.layout.ended) === 1;
  }

  /** Runs a block, and gives its outputs. A fault is put into words. */
  perform(block: Block): number[] {
    const action = this.compiled.get(block) ?? this.interpreter.action(block);
    this.compiled.set(block, action);
    const outputs: number[] = [];
    this.interpreter.onOutput = (column, value) => {
      outputs[column] = value;
    };
    try {
      action();
    } catch (error) {
      throw error instanceof Stop
        ? this.causes.error({ locate: this.locate }, this.layout.faults, error, this.step)
        : error;
    }
    return outputs;
  }

  /** Goes to step 0. It draws the traits that are not given. */
  start({ seed = 1, luck }: LuckOptions, traits = entriesOf<number | string>()): void {
    const { interpreter, layout } = this;
    const { sites, blocks } = layout;
    interpreter.random = luck ? scriptedRandom(sites, luck) : keyedRandom(sites, readSeed(seed));
    interpreter.warned.clear();
    this.pending = [];
    this.write(layout.step, 0);
    for (const trait of layout.traits)
      for (const place of [trait.place, trait.given])
        this.write(place, traitNumber(trait, traits.get(trait.id)));
    if (layout.traits.some(({ given }) => Number.isNaN(this.read(given))))
      this.perform(blocks.traits);
    this.perform(blocks.setup);
    this.perform(blocks.start);
  }

  /** Takes one step, and gives what arrived in it. */
  advance(): Pending<Queue>[] {
    const step = this.step + 1;
    const later = this.pending.findIndex(({ dueStep }) => dueStep > step);
    const arrived = this.pending.splice(0, later < 0 ? Infinity : later);
    for (const { due } of this.layout.queues) this.write(due, 0);
    for (const { queue, amount } of arrived) this.write(queue.due, this.read(queue.due) + amount);
    this.interpreter.warned.clear();
    this.performAndSend(this.layout.blocks.step);
    return arrived;
  }

  /** Runs a block, and queues what it sends along the edges that take time. */
  performAndSend(block: Block): void {
    const { queues } = this.layout;
    for (const { send } of queues) this.write(send, 0);
    this.perform(block);
    this.enqueue(
      queues.flatMap((queue) => {
        const amount = this.read(queue.send);
        return amount > 0 ? { queue, dueStep: this.step + queue.delay, amount } : [];
      }),
    );
  }

  /** What is due on one edge in one step travels together, so clicks do not make the state grow. */
  enqueue(more: readonly Pending<Queue>[]): void {
    if (more.length === 0) return;
    const all = [...this.pending, ...more].sort(
      (a, b) => a.dueStep - b.dueStep || byId(a.queue, b.queue),
    );
    this.pending = [];
    for (const next of all) {
      const last = this.pending[this.pending.length - 1];
      const joins = last?.queue === next.queue && last.dueStep === next.dueStep;
      if (joins) this.pending.pop();
      this.pending.push(joins ? { ...next, amount: last.amount + next.amount } : next);
    }
  }

  /** The value of each Register, with NaN where one has none. */
  registers(): number[] {
    return this.perform(this.layout.blocks.registers);
  }

  /** The state at step 0. It remembers the seed, if one is given. */
  begin(options: LuckOptions): State {
    this.start(options);
    const seed = options.seed === undefined ? undefined : readSeed(options.seed);
    return this.save({ seed, fired: [] });
  }

  save({ seed, fired, kept }: Pick<State, "seed" | "fired" | "kept">): State {
    const { layout, pending } = this;
    const inTransit = pending.flatMap(({ queue: { id, target, isTrigger }, dueStep, amount }) =>
      isTrigger ? [] : { edgeId: id, target, arrivalStep: dueStep, amount },
    );
    const traits = layout.traits.map(({ id, place, names }) => [
      id,
      names?.[this.read(place)] ?? this.read(place),
    ]);
    const counts = layout.counts.map(([id, place]) => [id, this.read(place)]);
    return {
      version: STATE_VERSION,
      ...(seed !== undefined && { seed }),
      step: this.step,
      values: Object.fromEntries(
        this.members.map(({ id, pool, index }) => [id, this.read(pool.place, index)]),
      ),
      ended: this.hasEnded,
      fired,
      triggerQueue: pending.flatMap(({ queue: { id, target, isTrigger }, dueStep }) =>
        isTrigger ? { edgeId: id, target, deliveryStep: dueStep } : [],
      ),
      ...(inTransit.length > 0 && { inTransit }),
      ...(traits.length > 0 && { traits: Object.fromEntries(traits) }),
      ...(counts.length > 0 && { counts: Object.fromEntries(counts) }),
      ...(kept && { kept }),
    };
  }

  /** Goes to a state, which must fit the model as it is. */
  load(state: State, { seed, luck }: LuckOptions = {}): void {
    const { layout } = this;
    const { step, ended, triggerQueue, inTransit = [] } = checkState(state);
    const problems: Problem[] = [];
    const misfit = (part: string, id: string | number, what: string): number =>
      problems.push(badState([part, id], `${what} If the model has changed, call restore first.`));
    /** Visits each of the model's items with its saved value, and refuses any other saved id. */
    const pair = <Item extends { id: string }, Value>(
      part: string,
      saved: ById<Value> | undefined,
      items: readonly Item[],
      visit: (item: Item, value: Value | undefined) => unknown,
    ): void => {
      const left = entriesOf(saved);
      for (const item of items) {
        visit(item, left.get(item.id));
        left.delete(item.id);
      }
      for (const id of left.keys()) misfit(part, id, `The model has no ${quote(id)}.`);
    };

    pair("traits", state.traits, layout.traits, (trait, value) => {
      if (Number.isNaN(traitNumber(trait, value)))
        misfit("traits", trait.id, `This trait cannot be ${quote(value ?? "missing")}.`);
    });
    if (problems.length > 0) throw new ProblemError(problems);
    this.start({ seed: seed ?? state.seed, luck }, entriesOf(state.traits));
    this.write(layout.step, step);
    this.write(layout.ended, Number(ended));
    pair("values", state.values, this.members, ({ id, pool, index }, value) => {
      const capacity = this.read(pool.capacity, index);
      if (value === undefined) misfit("values", id, "This Pool is missing.");
      else if (value > capacity) misfit("values", id, `It is over its capacity of ${capacity}.`);
      else this.write(pool.place, value, index);
    });
    const counts = layout.counts.map(([id, place]) => ({ id, place }));
    pair("counts", state.counts, counts, ({ id, place }, value = 0) => {
      if (!isTotal(id) && !Number.isSafeInteger(value))
        problems.push(badState(["counts", id], `Expected a whole number, not ${value}.`));
      this.write(place, value);
    });

    const queues = new Map(layout.queues.map((queue) => [queue.id, queue]));
    const onEdge = (part: string, at: number, id: string, dueStep: number, amount: number) => {
      const queue = queues.get(id);
      if (queue?.isTrigger === (part === "triggerQueue")) return { queue, dueStep, amount };
      misfit(part, at, `The model has no such edge as ${quote(id)}.`);
      return [];
    };
    this.enqueue([
      ...triggerQueue.flatMap((each, at) =>
        onEdge("triggerQueue", at, each.edgeId, each.deliveryStep, 1),
      ),
      ...inTransit.flatMap((each, at) =>
        onEdge("inTransit", at, each.edgeId, each.arrivalStep, each.amount),
      ),
    ]);
    if (problems.length > 0) throw new ProblemError(problems);
  }
}
