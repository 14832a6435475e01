// Puts a program's faults into words.
import { type Problem, ProblemError } from "@tickwork/documents/problems";
import type { Event } from "../lowering/events.ts";
import type { Stop } from "../program/interpreter.ts";
import type { Fault } from "../program/program.ts";

export const show = (value: number): string =>
  String(Number(value.toPrecision(value > 1e15 ? 6 : 12)));

export interface Met {
  readonly fault: Fault;
  readonly values: readonly number[];
}

export function wordsOf({ fault, values }: Met): string {
  const parts = fault.wording.map((part) =>
    typeof part === "string" ? part : (part.names?.[values[part.arg]] ?? show(values[part.arg])),
  );
  return parts.join("");
}

/** Remembers why each Register last had no value. */
export class Causes {
  private readonly causes = new Map<string, Met>();

  hear(event: { kind: string }, args: readonly number[]): void {
    if (event.kind !== "no-value") return;
    const { register, fault } = event as Event & { kind: "no-value" };
    this.causes.set(`${args[0]} ${register}`, { fault, values: args.slice(1) });
  }

  of(register: string, member: number): Met | undefined {
    return this.causes.get(`${member} ${register}`);
  }

  /** The error for a run that stopped. For a Register without a value, it names the part that failed. */
  error(
    graph: { locate(problem: Problem): Problem },
    faults: readonly Fault[],
    stop: Stop,
    step: number | undefined,
  ): ProblemError {
    const met = { fault: faults[stop.fault], values: stop.values };
    let root: Met = met;
    for (let next: Met | undefined = met; next; ) {
      root = next;
      next =
        root.fault.register === undefined
          ? undefined
          : this.of(root.fault.register, root.values[0]);
    }
    const { code, path, offset, isInKey } = root.fault;
    const when =
      step === undefined ? "In a rare run" : step === 0 ? "At the start" : `At step ${step}`;
    const message = `${when}: ${wordsOf(root)}${root === met ? "" : ` ${wordsOf(met)}`}`;
    return Object.assign(new ProblemError(graph.locate({ code, message, path, offset, isInKey })), {
      step,
    });
  }
}
