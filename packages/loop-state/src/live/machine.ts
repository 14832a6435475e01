// One run on the interpreter, a step at a time.
import { byId } from "../collections.ts";
import type { Graph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { runningDiagnostic } from "../graph/warnings.ts";
import type { Event } from "../lowering/events.ts";
import { Lowering, type Queue } from "../lowering/lowering.ts";
import { Interpreter, Stop } from "../program/interpreter.ts";
import {
  type Luck,
  type Random,
  readSeed,
  type Seed,
  scriptedRandom,
  seededRandom,
} from "../program/luck.ts";
import { add } from "../program/operations.ts";
import { eachStatement, type Operation } from "../program/program.ts";
import { isReported, type Place, slice, writeOf } from "../program/slice.ts";
import { Causes } from "./faults.ts";

export interface LuckOptions {
  /** Default 1. */
  readonly seed?: Seed;
  /** Replaces the seed's draws, to script them or to use a game's own generator. */
  readonly luck?: Luck;
}

/** A pulse or an amount that is on its way. */
export interface Pending {
  readonly queue: Queue;
  readonly dueStep: number;
  readonly amount: number;
}

export type Listener = (event: Event, values: number[]) => void;

const machines = { explain: new WeakMap<Graph, Machine>(), run: new WeakMap<Graph, Machine>() };

export class Machine {
  readonly graph: Graph;
  readonly model: Lowering;
  readonly causes = new Causes();
  /** By step, and then by edge id. */
  pending: Pending[] = [];
  listener: Listener | undefined;
  private readonly interpreter: Interpreter<Event>;
  private readonly actions: Record<"traits" | "setup" | "start" | "step" | "registers", () => void>;
  private readonly seeded: (seed: number) => Random;

  /** A graph keeps its machines, so whoever takes one must start it. With `explain`, it makes notes. */
  static of(graph: Graph, purpose: "explain" | "run"): Machine {
    const machine = machines[purpose].get(graph) ?? new Machine(graph, purpose);
    machines[purpose].set(graph, machine);
    machine.listener = undefined;
    return machine;
  }

  private constructor(graph: Graph, purpose: "explain" | "run") {
    const model = new Lowering(graph, { purpose });
    const { b } = model;
    const traits = b.block(() => model.lowerTraits());
    const blocks = {
      traits,
      setup: b.block(() => model.lowerSetup()),
      start: b.block(() => model.lowerStart()),
      step: b.block(() => model.lowerStep(add(model.step, 1))),
      registers: b.block(() => outputRegisters(graph, model)),
    };
    // Whatever these blocks set lasts from one step to the next.
    const lasting: Place[] = [];
    eachStatement([...traits, ...blocks.setup, ...blocks.start], (each) =>
      lasting.push(writeOf(each) ?? Number.NaN),
    );
    this.graph = graph;
    this.model = model;
    this.interpreter = new Interpreter(b, Object.values(blocks));
    this.interpreter.onNote = (event, values) => {
      this.causes.hear(event, values);
      this.listener?.(event, values);
    };
    const actions = Object.entries(blocks).map(([name, block]) => [
      name,
      this.interpreter.action(slice(block, isReported, lasting)),
    ]);
    this.actions = Object.fromEntries(actions);
    this.seeded = seededRandom(b.sites);
  }

  private addressOf({ op, ref, args }: Operation): number {
    return op === "slot" ? ref : this.interpreter.offsets[ref] + (args[0] as number);
  }

  read(place: Operation): number {
    return this.interpreter.memory[this.addressOf(place)] + 0;
  }

  write(place: Operation, value: number): void {
    this.interpreter.memory[this.addressOf(place)] = value;
  }

  get step(): number {
    return this.read(this.model.step);
  }

  get hasEnded(): boolean {
    return this.read(this.model.ended) === 1;
  }

  /** Runs a block, and puts a fault into words. */
  private perform(action: () => void): void {
    try {
      action();
    } catch (error) {
      throw error instanceof Stop
        ? this.causes.error(this.graph, this.model.b.faults, error, this.step)
        : error;
    }
  }

  /** Goes to step 0. `restoreTraits` may replace those that were drawn. */
  start({ seed = 1, luck }: LuckOptions, restoreTraits?: () => void): void {
    const { interpreter, actions, model } = this;
    interpreter.random = luck ? scriptedRandom(model.b.sites, luck) : this.seeded(readSeed(seed));
    interpreter.warned.clear();
    this.pending = [];
    this.write(model.step, 0);
    this.perform(restoreTraits ?? actions.traits);
    this.perform(actions.setup);
    this.perform(actions.start);
  }

  /** Takes one step. Gives what arrived in it, and the warnings that came up. */
  advance(): { arrived: Pending[]; diagnostics: Diagnostic[] } {
    const { interpreter, model } = this;
    const step = this.step + 1;
    const later = this.pending.findIndex(({ dueStep }) => dueStep > step);
    const arrived = this.pending.splice(0, later < 0 ? Infinity : later);
    for (const { due } of model.queues) this.write(due, 0);
    for (const { queue, amount } of arrived) this.write(queue.due, this.read(queue.due) + amount);
    interpreter.warned.clear();
    this.perform(this.actions.step);
    const sent = model.queues.filter(({ send }) => this.read(send) > 0);
    this.enqueue(
      sent.map((queue) => ({ queue, dueStep: step + queue.delay, amount: this.read(queue.send) })),
    );
    return {
      arrived,
      diagnostics: [...interpreter.warned].map((each) => runningDiagnostic(model.b.warnings[each])),
    };
  }

  enqueue(more: readonly Pending[]): void {
    if (more.length > 0)
      this.pending = [...this.pending, ...more].sort(
        (a, b) => a.dueStep - b.dueStep || byId(a.queue.edge, b.queue.edge),
      );
  }

  /** The value of each of the graph's Registers, with NaN where one has none. */
  registers(): number[] {
    const values: number[] = [];
    this.interpreter.onOutput = (column, value) => {
      values[column] = value;
    };
    this.perform(this.actions.registers);
    return values;
  }
}

function outputRegisters({ registers }: Graph, model: Lowering): void {
  const { b, plan } = model;
  const columns = new Map(registers.map(({ id }, column) => [id, column]));
  const readings = model.registers.prepare(plan.registers);
  for (const register of plan.registers) {
    const members = model.registers.members(register);
    const first = columns.get(members[0]) ?? 0;
    const write = (member: Operation | number): void =>
      b.output(add(first, member), model.registers.shown(register, member, readings));
    if (register.each) b.loop(members.length, write);
    else write(0);
  }
}
