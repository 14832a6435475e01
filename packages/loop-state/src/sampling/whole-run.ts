// A program that makes a whole run: the model's blocks in a loop, with an observer between steps.
import type { Expression } from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import { Lowering, type LoweringOptions, type Queue } from "../lowering/lowering.ts";
import { modulo } from "../program/maths.ts";
import { add, and, not } from "../program/operations.ts";
import { type Expr, load, type Program } from "../program/program.ts";

/** Writes the statements that take results from a run. */
export interface Observer {
  /** How many outputs it gives. */
  readonly outputs: number;
  /** Called for step 0, and then inside the loop of steps. */
  afterStep?(step: Expr): void;
  /** Whether `afterStep` is also called for the steps after a run has ended. */
  readonly seesEveryStep?: boolean;
  /** Whether its results are all known, so that the exact solver may stop. */
  isDone?(): Expr;
  onChange?: LoweringOptions["onChange"];
  finish(): void;
}

export interface Observation {
  readonly steps: number;
  /** The expressions that the observer will lower. */
  readonly expressions?: readonly Expression[];
  /** Whether the observer has `onChange`. */
  readonly watchesChanges?: boolean;
  /** Called at step 0, where the observer may declare variables. */
  observe(model: Lowering): Observer;
}

export function wholeRun(
  graph: Graph,
  { steps, expressions, watchesChanges, observe }: Observation,
  options: Pick<LoweringOptions, "purpose" | "free">,
): { model: Lowering; program: Program } {
  const onChange: LoweringOptions["onChange"] = (change) => observer.onChange?.(change);
  const model = new Lowering(graph, {
    ...options,
    observed: expressions,
    onChange: watchesChanges ? onChange : undefined,
  });
  const { b, ended } = model;
  b.set(model.step, 0);
  model.lowerTraits();
  model.lowerSetup();
  model.lowerStart();
  const rings = model.queues
    .filter(({ delay }) => delay < steps)
    .map((queue) => ringOf(model, queue));
  const observer = observe(model);
  observer.afterStep?.(0);

  const isOpen = (): Expr => not((options.purpose === "exact" && observer.isDone?.()) || 0);
  const goesOn = b.variable(isOpen());
  const pass = (index: Expr): void => {
    const step = b.let(add(index, 1));
    b.when(observer.seesEveryStep ? not(ended) : 1, () => {
      const sends = rings.map((receive) => receive(step));
      model.lowerStep(step);
      for (const send of sends) send();
    });
    observer.afterStep?.(step);
    if (!observer.seesEveryStep) goesOn.set(and(not(ended), isOpen()));
  };
  b.loop(steps, pass, goesOn);
  observer.finish();
  const { slots, arrays, sites, events, faults, warnings, current: body } = b;
  return {
    model,
    program: { slots, arrays, sites, events, faults, warnings, body, outputs: observer.outputs },
  };
}

/** Gives a function that writes a step's delivery, which in turn gives one that writes its sending. */
function ringOf({ b }: Lowering, { delay, send, due }: Queue): (step: Expr) => () => void {
  if (delay === 1) {
    return () => {
      b.set(due, send);
      return () => {};
    };
  }
  const ring = b.array(delay);
  b.loop(delay, (index) => b.set(load(ring, index), 0));
  return (step) => {
    const cell = load(ring, modulo(b, step, delay));
    b.set(due, cell);
    return () => b.set(cell, send);
  };
}
