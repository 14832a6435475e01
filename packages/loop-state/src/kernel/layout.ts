import { type KeyTail, keyTail } from "@tickwork/determinism";
import type {
  Actor,
  Diagnostic,
  Edge,
  Formula,
  Parameter,
  Plan,
  Pool,
  Trigger,
} from "../graph/plan.ts";
import { keyOf, type RunningCode, runningDiagnostic } from "../step/diagnose.ts";

/**
 * Where a kernel keeps things. A name that starts with `$` lasts for the whole run: it becomes a
 * local variable in a small kernel, and a place in an array in one that is split into functions.
 */
export class Layout {
  readonly plan: Plan;
  readonly steps: number;
  readonly tails: KeyTail[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** The size of `queues`, which holds the rings of delayed pulses and of amounts in transit. */
  queueSize = 0;
  private readonly numbers = new Map<unknown, number>();

  constructor(plan: Plan, steps: number) {
    this.plan = plan;
    this.steps = steps;
  }

  level(pool: Pool): string {
    return `$level${pool.index}`;
  }

  parameter(parameter: Parameter): string {
    return `$parameter${parameter.index}`;
  }

  /** NaN stands for a fault. */
  formula(formula: Formula): string {
    return `$formula${this.numberOf(formula, () => this.numbers.size)}`;
  }

  triggered(actor: Actor): string {
    return `$triggered${actor.index}`;
  }

  /** The place of what a trigger or a transit edge delivers `ahead` steps from now. */
  queue(edge: Trigger | Edge, ahead: number): string {
    const length = "delay" in edge ? edge.delay + 1 : edge.transit + 1;
    const start = this.numberOf(edge, () => {
      this.queueSize += length;
      return this.queueSize - length;
    });
    return length === 1 ? `$pulse${start}` : `queues[${start} + (step + ${ahead}) % ${length}]`;
  }

  /** The code that continues the hash `head` over fixed text. */
  hashTail(head: string, text: string): string {
    const at = this.numberOf(text, () => this.tails.push(keyTail(text)) - 1);
    return `(Math.imul(${head} & -256, ${this.tails[at].multiplier}) + tails[${at * 256} + (${head} & 255)]) | 0`;
  }

  /** The statement that records a diagnostic. */
  flag(code: RunningCode, id: string): string {
    const diagnostic = runningDiagnostic(code, id);
    return `flags[${this.numberOf(keyOf(diagnostic), () => this.diagnostics.push(diagnostic) - 1)}] = 1;`;
  }

  private numberOf(key: unknown, create: () => number): number {
    const number = this.numbers.get(key) ?? create();
    this.numbers.set(key, number);
    return number;
  }
}
